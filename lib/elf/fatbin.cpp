#include "lib/elf/fatbin.h"

#include <algorithm>
#include <cstddef>

#include "lib/base/sorted.h"
#include "lib/elf/lz4.h"
#include "lib/model/libraries/cuda_releases.h"

namespace cudaprobe {
namespace {

struct EntryHeader {
  uint16_t kind;
  uint16_t version;
  uint32_t header_bytes;
  uint64_t payload_bytes;
  uint32_t compressed_bytes;
  uint32_t options_offset;
  uint16_t code_minor;  // for PTX, the ISA's version; for a cubin, the format's
  uint16_t code_major;
  uint32_t architecture;
  uint64_t name;
  uint64_t flags;
  uint64_t reserved;
  uint64_t uncompressed_bytes;

  bool is_compressed() const;
};
static_assert(sizeof(EntryHeader) == 64);

constexpr uint16_t kKindPtx = 1;
constexpr uint16_t kKindCubin = 2;
constexpr uint16_t kKindLto = 8;
constexpr uint64_t kFlagDebug = 0x2;
constexpr uint64_t kFlagsCompressed = 0xf000;
constexpr uint64_t kFlagLz4 = 0x2000;
constexpr uint64_t kFlagZstd = 0x8000;
constexpr uint64_t kFlagExact = 0x100000;
constexpr uint64_t kFlagFamily = 0x200000;
constexpr uint32_t kFirstBlackwell = 100;
constexpr uint32_t kMaxArchitecture = 999;
constexpr uint16_t kMaxCodeVersion = 99;
constexpr uint64_t kLargestEmptyCubinBytes = uint64_t{16} << 10;

bool EntryHeader::is_compressed() const {
  return (flags & kFlagsCompressed) != 0;
}

// The format that CUDA 12.8 brought for Blackwell, and CUDA 13 for every GPU.
bool has_new_cubin_format(const EntryHeader& entry) {
  return entry.code_major > 1 || entry.code_minor >= 8;
}

// PTX and Blackwell's cubins need a driver that is newer still.
bool limits_driver_by_zstd(const EntryHeader& entry) {
  return (entry.flags & kFlagZstd) != 0 && entry.kind == kKindCubin &&
         entry.architecture < kFirstBlackwell;
}

Result<std::optional<Image>> image_of(const EntryHeader& entry) {
  std::optional<Image> image;
  if (entry.kind != kKindCubin && entry.kind != kKindPtx && entry.kind != kKindLto) return image;
  if (entry.architecture > kMaxArchitecture || entry.code_major > kMaxCodeVersion) {
    return malformed({"damaged: its GPU code names no possible architecture or version"});
  }
  const auto number = static_cast<int32_t>(entry.architecture);
  image = Image{.capability = {number / 10, number % 10}};
  if (entry.kind == kKindLto) image->kind = ImageKind::kLto;
  if (entry.kind == kKindPtx) {
    image->kind = ImageKind::kPtx;
    image->ptx_version = 10 * entry.code_major + std::min<int32_t>(entry.code_minor, 9);
  }
  // Any cubin stays within its family, so cuobjdump too shows no `f` on one.
  if ((entry.flags & kFlagFamily) != 0 && entry.kind != kKindCubin)
    image->variant = Variant::kFamily;
  if ((entry.flags & kFlagExact) != 0) image->variant = Variant::kExact;
  return image;
}

// The oldest toolkit that could have made it.
int32_t toolkit_of(const EntryHeader& entry, const Image& image) {
  if (image.kind == ImageKind::kPtx) return cuda_version_for_ptx(image.ptx_version);
  const bool is_cubin = image.kind == ImageKind::kCubin;
  if (is_cubin && has_new_cubin_format(entry) && entry.architecture < kFirstBlackwell) return 13000;
  return toolkits_for(image.capability).value_or(ToolkitRange()).first;
}

// For an image that would have to be unpacked: each limit lies between the sizes that nvcc gives
// to an empty source file and to one with an empty kernel.
bool is_too_small_for_a_kernel(const EntryHeader& entry) {
  const uint64_t bytes = entry.is_compressed() ? entry.uncompressed_bytes : entry.payload_bytes;
  if (bytes == 0) return false;
  const bool is_debug = (entry.flags & kFlagDebug) != 0;
  const bool is_blackwell = entry.architecture >= kFirstBlackwell;
  if (entry.kind == kKindPtx && !is_debug) return bytes <= 72;
  if (entry.kind == kKindPtx) return bytes < (is_blackwell ? 1300 : 880);
  if (!has_new_cubin_format(entry)) return bytes < (is_debug ? 4000 : 1400);
  if (is_blackwell) return bytes < (is_debug ? 6400 : 3200);
  return bytes < (is_debug ? 4800 : 2400);
}

// Linking with nvcc adds a module without kernels, often for an architecture of its own choice.
// It says nothing about where the file runs.
bool lacks_kernels(const EntryHeader& entry, const FileRange& payload) {
  if (entry.kind == kKindPtx || entry.is_compressed()) return is_too_small_for_a_kernel(entry);
  if (payload.size() > kLargestEmptyCubinBytes) return false;
  Arena scratch;
  const Result<ElfFile> cubin = ElfFile::read(scratch, payload);
  bool has_code = false;
  const auto note_code = [&has_code](const Elf64_Shdr& section) -> Status {
    has_code = has_code || (section.sh_flags & SHF_EXECINSTR) != 0;
    return {};
  };
  return cubin && cubin->for_each_section(note_code) && !has_code;
}

// As far as e_version. Zeroes if it cannot be read.
Elf64_Ehdr start_of_cubin(const EntryHeader& entry, const FileRange& payload) {
  Elf64_Ehdr header{};
  const std::span start(reinterpret_cast<uint8_t*>(&header), offsetof(Elf64_Ehdr, e_entry));
  if (!entry.is_compressed()) {
    return payload.read_into(0, std::as_writable_bytes(start)) ? header : Elf64_Ehdr();
  }
  if ((entry.flags & kFlagLz4) == 0) return header;
  const auto block = payload.read<std::array<uint8_t, 32>>(0);
  return block && unpack_lz4_start(*block, start) ? header : Elf64_Ehdr();
}

// Before CUDA 13, a cubin's ELF header holds the toolkit's version, such as 118 for 11.8.
int32_t toolkit_in_cubin(const EntryHeader& entry, const FileRange& payload) {
  if (entry.kind != kKindCubin || has_new_cubin_format(entry)) return 0;
  const Elf64_Ehdr header = start_of_cubin(entry, payload);
  if (header.e_machine != EM_CUDA || header.e_version > 129) return 0;
  const auto version = static_cast<int32_t>(header.e_version);
  return make_cuda_version(version / 10, version % 10);
}

class FatbinReader {
 public:
  FatbinReader(Arena& arena, GpuCode& code) : arena_(arena), code_(code) {}

  Status read_containers(const FileRange& bytes) {
    for (uint64_t offset = 0; bytes.size() - offset >= sizeof(FatbinHeader);) {
      TRY(count_record());
      TRY_LET(header, bytes.read<FatbinHeader>(offset));
      if (header.magic == decltype(header.magic){}) {  // the linker's padding
        offset += header.magic.size();
        continue;
      }
      if (!std::ranges::equal(header.magic, kFatbinMagic) || header.header_bytes < sizeof header) {
        return malformed({"damaged: its GPU code is not in the form that nvcc writes"});
      }
      offset += header.header_bytes;
      TRY_LET(entries, bytes.slice(offset, header.entries_bytes, "its GPU code"));
      TRY(read_module(entries));
      offset += entries.size();
    }
    return {};
  }

 private:
  Status count_record() {
    if (++records_ <= kMaxFatbinRecords) return {};
    return malformed({"over the limit of ", kMaxFatbinRecords, " pieces of GPU code"});
  }

  Status read_module(const FileRange& entries) {
    size_t count = 0;
    bool has_kernels = false;
    for (uint64_t offset = 0; offset < entries.size();) {
      TRY(count_record());
      TRY_LET(entry, entries.read<EntryHeader>(offset));
      if (entry.header_bytes < sizeof entry) {
        return malformed({"damaged: a header in its GPU code is too short"});
      }
      offset += entry.header_bytes;
      TRY_LET(payload, entries.slice(offset, entry.payload_bytes, "its GPU code"));
      offset += payload.size();
      TRY_LET(image, image_of(entry));
      if (!image) continue;
      insert_sorted(arena_, code_.images, *image);
      if (code_.images.size() > kMaxImageKinds) {
        return malformed({"over the limit of ", kMaxImageKinds, " kinds of GPU code"});
      }
      if (image->kind == ImageKind::kLto) continue;  // it runs only after another link

      const int32_t stated = count == 0 ? toolkit_in_cubin(entry, payload) : 0;
      code_.toolkit_version = std::max({code_.toolkit_version, toolkit_of(entry, *image), stated});
      code_.uses_zstd = code_.uses_zstd || limits_driver_by_zstd(entry);
      has_kernels = has_kernels || !lacks_kernels(entry, payload);
      const std::span<Image> known(forms_.data(), count);
      if (count < forms_.size() && std::ranges::count(known, *image) == 0) forms_[count++] = *image;
    }
    return has_kernels ? count_module(std::span(forms_.data(), count)) : Status();
  }

  Status count_module(std::span<Image> forms) {
    std::sort(forms.begin(), forms.end());
    for (ModuleGroup& group : code_.modules) {
      if (!std::ranges::equal(group.images, forms)) continue;
      ++group.count;
      return {};
    }
    if (code_.modules.size() == kMaxModuleGroups) {
      return malformed({"over the limit of ", kMaxModuleGroups, " combinations of architectures"});
    }
    ModuleGroup group{.count = 1};
    group.images.push_all(arena_, forms);
    code_.modules.push(arena_, group);
    return {};
  }

  Arena& arena_;
  GpuCode& code_;
  size_t records_ = 0;
  std::array<Image, kMaxImageKinds> forms_{};  // of the module at hand
};

}  // namespace

Status add_fatbins(Arena& arena, const FileRange& bytes, GpuCode& code) {
  return FatbinReader(arena, code).read_containers(bytes);
}

Status add_embedded_fatbins(Arena& arena, const ElfFile& elf, GpuCode& code) {
  for (const std::string_view name : {".nv_fatbin", "__nv_relfatbin"}) {
    TRY_LET(section, elf.find_section(name));
    if (section) {
      TRY_LET(bytes, elf.content(*section));
      TRY(add_fatbins(arena, bytes, code));
    }
    // A linked file may keep its relocatable code, but never runs it.
    if (elf.header().e_type != ET_REL) break;
  }
  return {};
}

}  // namespace cudaprobe
