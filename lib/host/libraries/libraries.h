// Which file this process would get for a shared library, found without loading anything.
#pragma once

#include <optional>
#include <string_view>

#include "lib/base/arena.h"
#include "lib/host/libraries/loader.h"
#include "lib/model/facts.h"

namespace cudaprobe {

// What dlopen(soname) would open here, even if it would then fail to load it. The loader's cache
// and default folders are read under `root`; the process's own search paths are not.
std::optional<LibraryFile> find_library(Arena& arena, std::string_view root,
                                        std::string_view soname);

// Every file of this name that dlopen could reach from here, once each, in the loader's order.
// chosen_candidate() picks the one that find_library() gives.
List<Candidate> library_candidates(Arena& arena, std::string_view root, std::string_view soname);

// The executable first, then the shared objects that are mapped into this process.
List<Requester> loaded_objects(Arena& arena);

// LD_LIBRARY_PATH as it was when this process started, since the loader ignores later changes.
// Nothing in a privileged process, where the loader ignores it altogether.
std::optional<std::string_view> startup_library_path(Arena& arena);

}  // namespace cudaprobe
