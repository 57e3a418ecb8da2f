#include "lib/host/libraries/toolkits.h"

#include <unistd.h>
#include <algorithm>
#include <cstdlib>

#include "lib/base/strings.h"
#include "lib/host/libraries/libraries.h"
#include "lib/host/libraries/toolkit_layout.h"
#include "lib/os/files.h"

namespace cudaprobe {
namespace {

constexpr std::string_view kToolkitLibraries[] = {
    "libcudart.so", "libnvrtc.so",  "libnvJitLink.so", "libcupti.so",    "libcublas.so",
    "libcufft.so",  "libcurand.so", "libcublasLt.so",  "libcusparse.so", "libcusolver.so",
};

// The loader is asked by soname, so these are tried when the caller wants every version. CUPTI's
// had a minor number throughout CUDA 11.
constexpr std::string_view kSonameVersions[] = {"13", "12", "11", "11.2", "11.0"};
constexpr std::string_view kCuptiSonameVersions[] = {"11.8", "11.7", "11.6", "11.5",
                                                     "11.4", "11.3", "11.1"};

// Each entry whose name starts with "cuda" in one of these is a toolkit.
constexpr std::string_view kUsualParents[] = {"/usr/local", "/opt", "/usr/lib"};

// A relative entry would load code from whatever folder the host happens to be in.
List<std::string_view> absolute_paths_in(Arena& arena, const char* variable) {
  List<std::string_view> paths;
  const char* value = secure_getenv(variable);
  for (const std::string_view path : split(arena, value == nullptr ? "" : value, ':')) {
    if (starts_with(path, "/")) paths.push(arena, path);
  }
  return paths;
}

std::optional<std::string_view> program_on_path(Arena& arena, std::string_view name) {
  for (const std::string_view folder : absolute_paths_in(arena, "PATH")) {
    const std::string_view path = arena.concat({folder, '/', name});
    if (access(path.data(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

std::string_view prefix_of_program(std::string_view path) {
  return folder_name(folder_name(path));
}

// The active environment first, as Python itself would.
List<std::string_view> site_packages_folders(Arena& arena, std::string_view root) {
  List<std::string_view> prefixes = absolute_paths_in(arena, "VIRTUAL_ENV");
  prefixes.push_all(arena, absolute_paths_in(arena, "CONDA_PREFIX"));
  // The machine's own Python says nothing of a captured one.
  if (const auto python = program_on_path(arena, "python3"); python && root.empty()) {
    prefixes.push(arena, prefix_of_program(*python));
  }
  for (const std::string_view home : absolute_paths_in(arena, "HOME")) {
    prefixes.push(arena, arena.concat({root, home, "/.local"}));
  }
  prefixes.push(arena, arena.concat({root, "/usr/local"}));

  List<std::string_view> folders = absolute_paths_in(arena, "PYTHONPATH");
  for (const std::string_view prefix : prefixes) {
    for (const std::string_view lib : {"/lib", "/lib64"}) {
      for (const auto python : paths_starting_with(arena, arena.concat({prefix, lib}), "python3")) {
        folders.push(arena, arena.concat({python, "/site-packages"}));
        folders.push(arena, arena.concat({python, "/dist-packages"}));
      }
    }
  }
  return folders;
}

bool has_name(std::string_view path, std::string_view name) {
  const std::string_view file = base_name(path);
  return starts_with(file, name) && (file.size() == name.size() || file[name.size()] == '.');
}

// Gathers the copies of one library, each under the first source that leads to it.
class Copies {
 public:
  Copies(Arena& arena, std::string_view name) : arena_(arena), name_(name) {}

  void add_file(std::string_view path, ToolkitSource source) {
    const auto real = real_path(arena_, path);
    if (!real || find(*real) != nullptr || is_in_stubs_folder(*real)) return;
    const auto status = file_status(arena_, *real);
    if (!status || !status->is_regular()) return;
    found_.push(arena_, {.path = *real,
                         .root = toolkit_root_of(*real),
                         .source = source,
                         .version = toolkit_version_of(arena_, *real)});
  }

  void add_folder(std::string_view folder, ToolkitSource source) {
    const auto real = real_path(arena_, folder);
    if (!real || std::ranges::count(listed_, *real) != 0) return;
    listed_.push(arena_, *real);
    for (const std::string_view path : paths_starting_with(arena_, *real, name_)) {
      if (has_name(path, name_)) add_file(path, source);
    }
  }

  void add_toolkit(std::string_view root, ToolkitSource source) {
    const size_t first = size();
    for (const auto folder : toolkit_library_folders(arena_, root)) add_folder(folder, source);
    put_newest_first(first);
  }

  void add_toolkits_in(const char* variable, ToolkitSource source) {
    for (const auto root : absolute_paths_in(arena_, variable)) add_toolkit(root, source);
  }

  void add_from_loader(std::string_view root, std::string_view soname) {
    const auto file = find_library(arena_, root, soname);
    if (!file) return;
    add_file(file->path, ToolkitSource::kLoader);
    const auto real = real_path(arena_, file->path);
    if (ToolkitLibrary* library = real ? find(*real) : nullptr) library->on_loader_path = true;
  }

  void put_newest_first(size_t first) {
    std::sort(found_.begin() + first, found_.end(), [](const auto& left, const auto& right) {
      return left.version != right.version ? left.version > right.version : left.path < right.path;
    });
  }

  size_t size() const { return found_.size(); }
  const List<ToolkitLibrary>& found() const { return found_; }

 private:
  ToolkitLibrary* find(std::string_view path) {
    ToolkitLibrary* library = std::ranges::find(found_, path, &ToolkitLibrary::path);
    return library == found_.end() ? nullptr : library;
  }

  Arena& arena_;
  std::string_view name_;
  List<ToolkitLibrary> found_;
  List<std::string_view> listed_;
};

void add_from_loader(Arena& arena, Copies& copies, std::string_view root, std::string_view name) {
  if (!name.ends_with(std::string_view(".so"))) return copies.add_from_loader(root, name);
  const auto add_versions = [&](std::span<const std::string_view> versions) {
    for (const std::string_view version : versions) {
      copies.add_from_loader(root, arena.concat({name, '.', version}));
    }
  };
  add_versions(kSonameVersions);
  if (name == "libcupti.so") add_versions(kCuptiSonameVersions);
}

void add_from_usual_folders(Arena& arena, Copies& copies, std::string_view root) {
  // The administrator's choice comes before the newest.
  copies.add_toolkit(arena.concat({root, "/usr/local/cuda"}), ToolkitSource::kUsualFolder);
  const size_t first = copies.size();
  for (const std::string_view parent : kUsualParents) {
    for (const auto toolkit : paths_starting_with(arena, arena.concat({root, parent}), "cuda")) {
      copies.add_toolkit(toolkit, ToolkitSource::kUsualFolder);
    }
  }
  copies.put_newest_first(first);
}

}  // namespace

List<ToolkitLibrary> loaded_toolkit_libraries(Arena& arena) {
  Copies copies(arena, "");
  for (const Requester& object : loaded_objects(arena)) {
    const std::string_view path = object.path;
    if (std::ranges::any_of(kToolkitLibraries, [&](auto name) { return has_name(path, name); })) {
      copies.add_file(path, ToolkitSource::kAlreadyLoaded);
    }
  }
  return copies.found();
}

List<ToolkitLibrary> find_toolkit_libraries(Arena& arena, const ToolkitSearch& search,
                                            std::string_view name) {
  Copies copies(arena, name);
  if (!search.explicit_path.empty()) {
    copies.add_file(search.explicit_path, ToolkitSource::kExplicit);
    copies.add_folder(search.explicit_path, ToolkitSource::kExplicit);
    if (const auto root = real_path(arena, search.explicit_path)) {
      copies.add_toolkit(*root, ToolkitSource::kExplicit);
    }
  }
  for (const Requester& object : loaded_objects(arena)) {
    if (has_name(object.path, name)) copies.add_file(object.path, ToolkitSource::kAlreadyLoaded);
  }
  for (const ToolkitLibrary& loaded : loaded_toolkit_libraries(arena)) {
    copies.add_toolkit(loaded.root, ToolkitSource::kLoadedToolkit);
  }
  for (const std::string_view folder : site_packages_folders(arena, search.root)) {
    copies.add_toolkit(arena.concat({folder, "/nvidia"}), ToolkitSource::kWheel);
  }
  copies.add_toolkits_in("CONDA_PREFIX", ToolkitSource::kConda);
  copies.add_toolkits_in("CUDA_HOME", ToolkitSource::kCudaHome);
  copies.add_toolkits_in("CUDA_PATH", ToolkitSource::kCudaPath);
  if (const auto nvcc = program_on_path(arena, "nvcc"); nvcc && search.root.empty()) {
    if (const auto real = real_path(arena, *nvcc)) {
      copies.add_toolkit(prefix_of_program(*real), ToolkitSource::kNvcc);
    }
  }
  add_from_loader(arena, copies, search.root, name);
  add_from_usual_folders(arena, copies, search.root);
  return copies.found();
}

}  // namespace cudaprobe
