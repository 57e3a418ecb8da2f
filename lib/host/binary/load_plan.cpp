#include "lib/host/binary/load_plan.h"

#include "lib/base/scratch_arena.h"
#include "lib/base/sorted.h"
#include "lib/base/strings.h"
#include "lib/elf/driver_stub.h"
#include "lib/host/libraries/loader.h"
#include "lib/host/libraries/toolkit_layout.h"
#include "lib/model/program/environment.h"

namespace cudaprobe {
namespace {

bool comes_with_driver(std::string_view soname) {
  const CudaLibrary* library = cuda_library_named(soname);
  return (library && library->origin == LibraryOrigin::kDriver) ||
         starts_with(soname, "libnvidia-") || starts_with(soname, "libnvoptix.");
}

bool is_stub(Arena& arena, std::string_view name, std::string_view path) {
  if (!cuda_library_named(name)) return false;
  const Result<std::string_view> real = real_path(arena, path);
  if (real && is_in_stubs_folder(*real)) return true;
  const Result<OpenElf> opened = open_elf(arena, path);
  return opened && is_driver_stub(opened->elf);
}

// An object in the loader's list.
struct Loaded {
  std::string_view name;  // under which it was asked for
  std::string_view path;
  StoredFile* file = nullptr;
  size_t parent = 0;  // the one that brought it in
  bool is_stub = false;

  const Linkage& linkage() const { return file->content.linkage; }
  bool answers_to(std::string_view wanted) const {
    return wanted == name || wanted == linkage().soname;
  }
};

class Planner {
 public:
  Planner(Arena& arena, BinaryStore& store, const LoadSettings& settings, const StoredFile& file)
      : arena_(arena),
        store_(store),
        settings_(settings),
        loader_(settings.host.with(arena), kNativeTarget, file.content.linkage.interpreter) {}

  Result<LoadPlan> plan(std::string_view path, StoredFile& file) {
    // The kernel resolves the links of a program, and the loader leaves those of a library.
    const Result<std::string_view> real = real_path(arena_, path);
    const bool is_program = file.content.kind == BinaryKind::kExecutable;
    loaded_.push(
        arena_,
        {path,
         is_program && real ? *real : absolute_path(arena_, settings_.host.process.folder, path),
         &file});
    TRY(arena_.status());
    if (is_program) check_interpreter(file.content.linkage.interpreter);
    if (!file.content.linkage.needed.empty()) add_preloads();
    for (size_t asker = 0; asker < loaded_.size(); ++asker) TRY(add_needs_of(asker));
    if (!is_known(kDriverSoname)) add_driver_of_runtime();
    for (const Loaded& object : loaded_) check_versions(object);
    // A library that is absent could have had any symbol.
    if (!plan_.libraries.find(is_absent)) {
      for (const Loaded& object : loaded_) check_symbols(object);
    }
    TRY(arena_.status());
    return plan_;
  }

 private:
  static bool is_absent(const PlannedLibrary& library) {
    return library.file == nullptr && library.need.state != NeedState::kAssumed;
  }

  const Loaded* find_loaded(std::string_view name) const {
    return loaded_.find([name](const Loaded& each) { return each.answers_to(name); });
  }

  bool is_known(std::string_view name) const {
    return find_loaded(name) ||
           plan_.libraries.find([name](const auto& each) { return each.need.name == name; });
  }

  void check_interpreter(std::string_view interpreter) {
    if (interpreter.empty()) return;
    interpreter_ = arena_.concat({settings_.host.root, interpreter});
    if (!settings_.host.with(arena_).exists({interpreter})) plan_.missing_interpreter = interpreter;
  }

  SearchPath search_path_of(Arena& scratch, size_t asker) const {
    List<Requester> chain;
    for (size_t index = asker;; index = loaded_[index].parent) {
      chain.push(scratch, {loaded_[index].path, loaded_[index].linkage()});
      if (index == 0) break;
    }
    return loader_.search_path(scratch, chain, settings_.library_path);
  }

  // The loader goes on without those that it cannot load.
  void add_preloads() {
    const SearchPath path = search_path_of(arena_, 0);
    for (const std::string_view name : loader_entries(arena_, kLdPreload, settings_.preload)) {
      if (is_known(name)) continue;
      const PlannedLibrary library = resolve(path, name, 0);
      if (library.file != nullptr) add(library, 0);
    }
  }

  Status add_needs_of(size_t asker) {
    ScratchArena scratch(arena_);
    const SearchPath path = search_path_of(scratch, asker);
    if (path.folders.size() > kMaxSearchFolders && !loaded_[asker].linkage().needed.empty()) {
      return invalid_argument({loaded_[asker].path, " has more than ", kMaxSearchFolders,
                               " folders to search, in its RPATH and LD_LIBRARY_PATH"});
    }
    for (const std::string_view name : loaded_[asker].linkage().needed) {
      if (is_known(name)) continue;
      if (plan_.libraries.size() >= kMaxLoadedLibraries) {
        return invalid_argument(
            {loaded_[0].path, " brings in more than ", kMaxLoadedLibraries, " libraries"});
      }
      // The loader is in the process from the start, and is not searched for.
      const bool is_loader = !interpreter_.empty() && name == base_name(interpreter_);
      PlannedLibrary library = resolve(path, is_loader ? interpreter_ : name, asker);
      if (is_loader && library.file == nullptr) continue;
      if (is_loader) library.need.file.found_by = FoundBy::kAlreadyLoaded;
      library.need.name = name;
      add(library, asker);
    }
    return {};
  }

  // The runtime opens the driver by itself, through the paths of the object that it is linked into.
  void add_driver_of_runtime() {
    const auto is_runtime = [](const Loaded& each) {
      return starts_with(each.linkage().soname, "libcudart.so");
    };
    const auto has_code = [](const Loaded& each) {
      return !each.file->content.code.images.empty();
    };
    const Loaded* runtime = loaded_.find(is_runtime);
    if (runtime == nullptr) runtime = loaded_.find(has_code);
    if (runtime == nullptr) return;
    const auto asker = loaded_.index_of(*runtime);
    PlannedLibrary driver = resolve(search_path_of(arena_, asker), kDriverSoname, asker);
    driver.need.is_opened_later = true;
    plan_.libraries.push(arena_, driver);
  }

  PlannedLibrary resolve(const SearchPath& path, std::string_view name, size_t asker) {
    PlannedLibrary library{{.name = name, .needed_by = loaded_[asker].path}};
    Need& need = library.need;
    const std::optional<Candidate> found = loader_.find(path, name);
    // What is built into the file goes with it to any machine.
    const bool travels = found && !found->named_by.empty();
    if (settings_.assume_driver && comes_with_driver(name) && !travels) {
      need.state = NeedState::kAssumed;
      return library;
    }
    if (!found) {
      for (const Candidate& each : loader_.candidates(path, name)) {
        need.defect = arena_.concat({each.file.path, " is ", name_of(each.passed_over)});
      }
      return library;
    }
    need.file = found->file;
    need.named_by = found->named_by;
    need.defect = found->defect;
    need.state = NeedState::kBroken;
    if (!need.defect.empty()) return library;
    const Result<StoredFile*> file = store_.get(need.file.path);
    need.defect = file ? (*file)->problem : arena_.copy(file.error().message);
    if (!need.defect.empty()) return library;
    need.state = is_stub(arena_, name, need.file.path) ? NeedState::kStub : NeedState::kFound;
    library.file = *file;
    return library;
  }

  void add(const PlannedLibrary& library, size_t asker) {
    const auto is_same = [&library](const Loaded& each) { return each.file == library.file; };
    if (library.file != nullptr && loaded_.find(is_same)) return;
    plan_.libraries.push(arena_, library);
    if (library.file == nullptr) return;
    loaded_.push(arena_, {library.need.name, library.need.file.path, library.file, asker,
                          library.need.state == NeedState::kStub});
  }

  void check_versions(const Loaded& object) {
    for (const VersionNeed& need : object.file->content.versions.needed) {
      const Loaded* library = find_loaded(need.library);
      if (library == nullptr || library->is_stub) continue;
      // The loader only warns of a library that has no versions at all.
      const List<std::string_view>& defined = library->file->content.versions.defined;
      if (defined.empty() || std::ranges::count(defined, need.version) > 0) continue;
      plan_.unresolved.push(
          arena_, {arena_.concat({"version ", need.version}), object.path, library->path});
    }
  }

  void check_symbols(const Loaded& object) {
    for (const std::string_view symbol : object.file->content.cuda_imports) {
      const CudaLibrary* owner = cuda_library_defining(symbol);
      const PlannedLibrary* planned = plan_.libraries.find([owner](const PlannedLibrary& each) {
        return owner && cuda_library_named(each.need.name) == owner && !each.need.is_opened_later;
      });
      if (planned && planned->need.state != NeedState::kFound) continue;
      if (planned && store_.exports(*planned->file, symbol)) continue;
      if (loaded_.find([&](const Loaded& each) { return store_.exports(*each.file, symbol); })) {
        continue;
      }
      if (planned) {
        plan_.unresolved.push(arena_, {symbol, object.path, planned->need.file.path});
      } else {
        insert_sorted(arena_, plan_.unlinked_symbols, symbol);
      }
    }
  }

  Arena& arena_;
  BinaryStore& store_;
  const LoadSettings& settings_;
  Loader loader_;
  std::string_view interpreter_;
  List<Loaded> loaded_;
  LoadPlan plan_;
};

}  // namespace

Result<LoadPlan> plan_load(Arena& arena, BinaryStore& store, const LoadSettings& settings,
                           std::string_view path, StoredFile& file) {
  return Planner(arena, store, settings, file).plan(path, file);
}

}  // namespace cudaprobe
