#include "lib/elf/binary_file.h"

#include "lib/base/sorted.h"
#include "lib/elf/archive.h"
#include "lib/elf/fatbin.h"

namespace cudaprobe {
namespace {

struct OtherFormat {
  std::string_view magic;
  std::string_view what;
};

constexpr OtherFormat kOtherFormats[] = {
    {"#!", "a script: inspect the program or the package that it runs"},
    {"PK\x03\x04", "a zip file or a wheel: unpack it, and inspect the folder"},
    {"\x1f\x8b", "compressed with gzip: unpack it first"},
    {"MZ", "a Windows binary"},
    {"\xcf\xfa\xed\xfe", "a macOS binary"},
    {"BC\xc0\xde", "LLVM bitcode: inspect what is linked from it"},
    {"version https://git-lfs", "a Git LFS pointer: fetch the file that it stands for"},
};

Result<BinaryKind> kind_of(const ElfFile& elf, const Linkage& linkage) {
  switch (elf.header().e_type) {
    case ET_REL: return BinaryKind::kObject;
    case ET_EXEC: return BinaryKind::kExecutable;
    case ET_DYN: {
      // A few libraries, libc among them, can also be run.
      const bool is_program = !linkage.interpreter.empty() && linkage.soname.empty();
      return is_program ? BinaryKind::kExecutable : BinaryKind::kSharedObject;
    }
    case ET_CORE: return malformed({"a core dump, not a program"});
    default: return malformed({"an ELF file of an unknown type"});
  }
}

Result<BinaryFile> read_elf(Arena& arena, const FileRange& bytes) {
  Arena scratch;
  TRY_LET(elf, ElfFile::read(scratch, bytes));
  TRY(scratch.status());
  if (elf.target().machine == EM_CUDA) {
    return malformed({"a bare cubin: inspect the program, library or fatbin that holds it"});
  }
  TRY_LET(linkage, read_linkage(arena, elf));
  TRY_LET(kind, kind_of(elf, linkage));
  TRY_LET(versions, read_symbol_versions(arena, elf));
  BinaryFile file{kind, elf.target(), linkage, versions};
  TRY(add_embedded_fatbins(arena, elf, file.code));
  TRY(add_cuda_symbols(arena, elf, SymbolKind::kUndefined, file.cuda_imports));
  return file;
}

Result<BinaryFile> read_archive(Arena& arena, const FileRange& bytes, std::string_view folder) {
  BinaryFile file{BinaryKind::kArchive};
  List<std::string_view> wanted;
  List<std::string_view> defined;
  const auto read_member = [&](const FileRange& member) -> Status {
    if (!member.starts_with(kElfMagic)) return {};
    TRY_LET(target, read_elf_target(member));
    if (target.machine == EM_CUDA) return {};
    file.target = target;
    if (!target.is_64_bit || !target.is_little_endian) return {};
    Arena scratch;
    TRY_LET(elf, ElfFile::read(scratch, member));
    TRY(scratch.status());
    TRY(add_embedded_fatbins(arena, elf, file.code));
    TRY(add_cuda_symbols(arena, elf, SymbolKind::kUndefined, wanted));
    return add_cuda_symbols(arena, elf, SymbolKind::kDefined, defined);
  };
  TRY(for_each_archive_member(bytes, folder, read_member));
  for (const std::string_view name : wanted) {
    if (!sorted_contains(defined, name)) file.cuda_imports.push(arena, name);
  }
  return file;
}

}  // namespace

Status add_cuda_symbols(Arena& arena, const ElfFile& elf, SymbolKind kind,
                        List<std::string_view>& names) {
  const auto add = [&](const Symbol& symbol) {
    if (symbol.is_weak && kind == SymbolKind::kUndefined) return;
    if (!cuda_library_defining(symbol.name) && !is_device_link_symbol(symbol.name)) return;
    if (names.size() > kMaxCudaSymbols || sorted_contains(names, symbol.name)) return;
    insert_sorted(arena, names, arena.copy(symbol.name));
  };
  TRY(for_each_symbol(elf, kind, add));
  if (names.size() <= kMaxCudaSymbols) return {};
  return malformed({"over the limit of ", kMaxCudaSymbols, " CUDA symbols"});
}

Result<BinaryFile> read_binary_file(Arena& arena, const FileRange& bytes, std::string_view path) {
  if (bytes.size() == 0 || bytes.starts_with(kElfMagic)) return read_elf(arena, bytes);
  if (is_archive(bytes)) return read_archive(arena, bytes, folder_name(path));
  if (bytes.starts_with(kFatbinMagic)) {
    BinaryFile file{BinaryKind::kFatbin};
    TRY(bytes.slice(0, 16, "its first header"));
    TRY(add_fatbins(arena, bytes, file.code));
    return file;
  }
  for (const OtherFormat& format : kOtherFormats) {
    if (bytes.starts_with(format.magic)) return malformed({"not an ELF file, but ", format.what});
  }
  return malformed({"not an ELF file, a static archive or a fatbin"});
}

}  // namespace cudaprobe
