#include "lib/host/libraries/installation.h"

#include "lib/base/strings.h"
#include "lib/host/libraries/driver_copies.h"
#include "lib/host/libraries/libraries.h"
#include "lib/host/libraries/toolkits.h"
#include "lib/model/libraries/cuda_libraries.h"
#include "lib/os/files.h"

namespace cudaprobe {
namespace {

// One soname serves all minor versions, so the loader takes an older one without complaint.
void add_shadowed(Arena& arena, std::string_view root, std::string_view name,
                  const List<ToolkitLibrary>& copies, List<ShadowedLibrary>& shadowed) {
  for (const ToolkitLibrary& own : copies) {
    const bool is_package =
        own.source == ToolkitSource::kWheel || own.source == ToolkitSource::kConda;
    if (!is_package || !own.version) continue;
    const auto taken = find_library(arena, root, arena.concat({name, '.', own.version->major}));
    if (!taken || taken->found_by != FoundBy::kLibraryPath) continue;
    const auto real = real_path(arena, taken->path);
    const ToolkitLibrary* replacement =
        copies.find([&](const ToolkitLibrary& copy) { return real && copy.path == *real; });
    if (replacement != nullptr && replacement->path != own.path) {
      shadowed.push(arena, {own, *replacement});
    }
  }
}

void add_toolkits(Arena& arena, std::string_view root, Installation& installation) {
  constexpr std::string_view kRuntime = "libcudart.so";
  constexpr std::string_view kLinker = "libnvJitLink.so";
  installation.runtimes = find_toolkit_libraries(arena, {.root = root}, kRuntime);
  installation.loaded = loaded_toolkit_libraries(arena);
  if (installation.runtimes.size() < 2) return;
  add_shadowed(arena, root, kLinker, find_toolkit_libraries(arena, {.root = root}, kLinker),
               installation.shadowed);
  add_shadowed(arena, root, kRuntime, installation.runtimes, installation.shadowed);
}

}  // namespace

Installation read_installation(Arena& arena, std::string_view root,
                               const Environment& environment) {
  Installation installation{.libcuda = driver_copies(arena, root, environment, kDriverSoname)};
  const List<Requester> objects = loaded_objects(arena);
  installation.program_is_from_nix =
      !objects.empty() && starts_with(objects[0].linkage.interpreter, "/nix/store/");
  if (installation.libcuda.chosen() == nullptr) return installation;  // the rest cannot matter yet
  installation.unversioned = driver_copies(arena, root, environment, "libcuda.so");
  installation.ptx_compiler =
      driver_copies(arena, root, environment, "libnvidia-ptxjitcompiler.so.1");
  add_toolkits(arena, root, installation);
  return installation;
}

}  // namespace cudaprobe
