#include "lib/host/binary/inspect_files.h"

#include <cstdlib>

#include "lib/base/scratch_arena.h"
#include "lib/base/sorted.h"
#include "lib/base/strings.h"
#include "lib/base/units.h"
#include "lib/elf/archive.h"
#include "lib/host/binary/folder_walk.h"
#include "lib/host/binary/library_copies.h"
#include "lib/host/binary/load_plan.h"
#include "lib/host/libraries/toolkit_layout.h"

namespace cudaprobe {
namespace {

// What a search of a folder takes up. Packages also carry code for other systems, and cubins of
// which they load the one that fits.
bool is_host_binary(const FileRange& bytes) {
  if (!bytes.starts_with(kElfMagic)) return is_archive(bytes);
  const Result<ElfTarget> target = read_elf_target(bytes);
  if (!target) return true;
  const Result<Elf64_Ehdr> header = bytes.read<Elf64_Ehdr>(0);
  const bool is_supported = *target == ElfTarget{EM_X86_64} || *target == ElfTarget{EM_AARCH64};
  return is_supported && header && header->e_type != ET_CORE;
}

bool uses_cuda(const BinaryFile& file) {
  return !file.code.images.empty() || !file.cuda_imports.empty() ||
         cuda_library_named(file.linkage.soname) || file.linkage.needed.find(cuda_library_named);
}

List<LinkNeed> link_needs_of(Arena& arena, const List<std::string_view>& symbols) {
  List<LinkNeed> needs;
  for (const std::string_view symbol : symbols) {
    const CudaLibrary* library = cuda_library_defining(symbol);
    if (library == nullptr) continue;
    const std::string_view name = library->link_name;
    if (std::ranges::count(needs, name, &LinkNeed::link_name) == 0) needs.push(arena, {name});
    for (LinkNeed& need : needs) {
      if (need.link_name == name) need.symbols.push(arena, symbol);
    }
  }
  // Their table is in the order for linking.
  std::ranges::sort(needs, {}, &LinkNeed::library);
  return needs;
}

struct InputFile {
  std::string_view path;
  BinaryRole role = BinaryRole::kNamed;
  StoredFile* file = nullptr;
};

class Inspector {
 public:
  Inspector(const Host& host, Callback<bool()> may_go_on, Inspection& inspection)
      : arena_(host.arena),
        may_go_on_(may_go_on),
        inspection_(inspection),
        store_(arena_),
        walk_(arena_, inspection.unread),
        settings_{host, host.process.heeded_value(kLdLibraryPath).value_or(""),
                  host.process.heeded_value(kLdPreload).value_or(""),
                  inspection.is_about_another_machine} {}

  Status run(std::span<const std::string_view> paths) {
    const Status status = read_all(paths);
    TRY(arena_.status());
    if (!is_out_of_time_) TRY(status);
    if (is_out_of_time_) inspection_.unread.push(arena_, "the deadline passed before all was read");
    for (const InputFile& each : dependencies_) {
      if (std::exchange(each.file->is_reported, true)) continue;
      inspection_.binaries.push(arena_, describe(each.path, each.role, *each.file));
    }
    TRY(arena_.status());
    add_library_copies(settings_.host, inspection_);
    return arena_.status();
  }

 private:
  Status read_all(std::span<const std::string_view> paths) {
    // Files first, so that one that is also in a folder counts as named.
    for (const bool folders : {false, true}) {
      for (const std::string_view path : paths) {
        TRY_LET(status, file_status(arena_, path));
        if (status.is_folder() != folders) continue;
        const auto add_found = [this](std::string_view each) { return add_if_binary(each); };
        TRY(folders ? walk_.walk(path, status.id, add_found) : add(path, BinaryRole::kNamed));
      }
    }
    for (const InputFile& input : inputs_) TRY(examine(input));
    return {};
  }

  Status check_limits() {
    TRY(arena_.status());
    if (inputs_.size() > kMaxInspectedFiles || arena_.size_bytes() > kMaxInspectionBytes) {
      return invalid_argument({"over the limit of ", kMaxInspectedFiles, " binaries or ",
                               kMaxInspectionBytes / kMebibyte,
                               " MiB of results; name fewer files"});
    }
    is_out_of_time_ = !may_go_on_();
    return is_out_of_time_ ? Status(cancelled()) : Status();
  }

  Status add(std::string_view path, BinaryRole role) {
    TRY(check_limits());
    TRY_LET(file, store_.get(path));
    if (insert_sorted(arena_, input_ids_, file->id)) {
      inputs_.push(arena_, {arena_.copy(path), role, file});
    }
    return {};
  }

  Status add_if_binary(std::string_view path) {
    TRY(check_limits());
    ScratchArena scratch(arena_);
    const Result<RegularFile> file = open_regular_file(scratch, path);
    if (!file) inspection_.unread.push(arena_, arena_.copy(file.error().message));
    return file && is_host_binary(file->bytes) ? add(path, BinaryRole::kFoundInFolder) : Status();
  }

  Binary describe(std::string_view path, BinaryRole role, const StoredFile& file) {
    const BinaryFile& content = file.content;
    const bool is_foreign = content.target != kNativeTarget;
    return {.path = path,
            .role = role,
            .kind = content.kind,
            .problem = file.problem,
            .foreign_processor = is_foreign ? target_name(arena_, content.target) : "",
            .soname = content.linkage.soname,
            .code = content.code,
            .file_number = file.number};
  }

  Status examine(const InputFile& input) {
    TRY(check_limits());
    const BinaryFile& content = input.file->content;
    Binary binary = describe(input.path, input.role, *input.file);
    ScratchArena scratch(arena_);
    LoadPlan plan;
    if (!binary.is_linked()) {
      plan.unlinked_symbols = content.cuda_imports;
    } else if (binary.foreign_processor.empty()) {
      TRY_LET(planned, plan_load(scratch, store_, settings_, input.path, *input.file));
      plan = planned;
    } else {
      for (const std::string_view name : content.linkage.needed) {
        plan.libraries.push(scratch, {{name, input.path, NeedState::kAssumed}});
      }
    }
    TRY(scratch.status());
    for (PlannedLibrary& library : plan.libraries) {
      if (library.need.state == NeedState::kMissing && binary.kind == BinaryKind::kSharedObject) {
        library.file = provide_from_inputs(library.need);
      }
    }
    const auto brings_cuda = [](const PlannedLibrary& each) {
      return each.file != nullptr && uses_cuda(each.file->content);
    };
    if (input.role == BinaryRole::kFoundInFolder && binary.problem.empty() && !uses_cuda(content) &&
        !plan.libraries.find(brings_cuda)) {
      ++inspection_.unrelated_files;
      return {};
    }
    keep_plan(plan, binary);
    input.file->is_reported = true;
    inspection_.binaries.push(arena_, binary);
    return {};
  }

  // Each text once: the files of a package need much the same libraries.
  std::string_view keep(std::string_view text) {
    const std::string_view* known = std::lower_bound(texts_.begin(), texts_.end(), text);
    if (known != texts_.end() && *known == text) return *known;
    text = arena_.copy(text);
    insert_sorted(arena_, texts_, text);
    return text;
  }

  void keep_plan(const LoadPlan& plan, Binary& binary) {
    for (const PlannedLibrary& library : plan.libraries) {
      Need need = library.need;
      StoredFile* file = library.file;
      for (auto* text :
           {&need.name, &need.needed_by, &need.file.path, &need.named_by, &need.defect}) {
        *text = keep(*text);
      }
      if (file != nullptr) need.file_number = file->number;
      if (file != nullptr && !file->content.code.images.empty()) {
        dependencies_.push(arena_, {need.file.path, BinaryRole::kDependency, file});
      }
      binary.needs.push(arena_, need);
    }
    for (const Unresolved& each : plan.unresolved) {
      binary.unresolved.push(arena_, {keep(each.name), keep(each.needed_by), keep(each.library)});
    }
    binary.missing_interpreter = plan.missing_interpreter;
    binary.link_needs = link_needs_of(arena_, plan.unlinked_symbols);
    binary.needs_device_link = plan.unlinked_symbols.find(is_device_link_symbol) != nullptr;
  }

  // Packages load their libraries by path, after which the loader knows them by their sonames.
  StoredFile* provide_from_inputs(Need& need) {
    const InputFile* provider = inputs_.find([&need](const InputFile& each) {
      return each.file->content.linkage.soname == need.name &&
             each.file->content.target == kNativeTarget && !is_in_stubs_folder(each.path);
    });
    if (provider == nullptr) return nullptr;
    need.state = NeedState::kAmongFiles;
    need.file = {provider->path, FoundBy::kAlreadyLoaded};
    return provider->file;
  }

  Arena& arena_;
  Callback<bool()> may_go_on_;
  Inspection& inspection_;
  BinaryStore store_;
  FolderWalk walk_;
  LoadSettings settings_;
  List<InputFile> inputs_;
  List<FileId> input_ids_;        // sorted
  List<std::string_view> texts_;  // sorted
  List<InputFile> dependencies_;  // those with GPU code
  bool is_out_of_time_ = false;
};

}  // namespace

Status inspect_files(const Host& host, std::span<const std::string_view> paths,
                     Callback<bool()> may_go_on, Inspection& inspection) {
  return Inspector(host, may_go_on, inspection).run(paths);
}

}  // namespace cudaprobe
