// Which file a process would get for a shared library, found without loading anything.
#pragma once

#include <optional>
#include <string_view>

#include "lib/host/libraries/loader.h"

namespace cudaprobe {

// What dlopen(soname) would open there, even if it would then fail to load it. The loader's cache
// and default folders are read under the root; the process's own search paths are not.
std::optional<LibraryFile> find_library(const Host& host, std::string_view soname);

// Every file of this name that dlopen could reach, once each, in the loader's order.
// chosen_candidate() picks the one that find_library() gives.
List<Candidate> library_candidates(const Host& host, std::string_view soname);

// For the calling process, on the running system.
std::optional<LibraryFile> find_own_library(Arena& arena, std::string_view soname);

}  // namespace cudaprobe
