// How NVIDIA's installer, pip, conda and the distributions each lay a toolkit out.
#pragma once

#include <optional>
#include <string_view>

#include "lib/base/list.h"
#include "lib/model/libraries/toolkit.h"

namespace cudaprobe {

// The root of the toolkit that a library's file belongs to, from its path alone.
std::string_view toolkit_root_of(std::string_view library_path);

// The folders under a root that may hold libraries, whether or not they exist.
List<std::string_view> toolkit_library_folders(Arena& arena, std::string_view root);

// The folders under a root that hold CUDA's headers.
List<std::string_view> toolkit_include_folders(Arena& arena, std::string_view root);

// The toolkit release that a library's file came with, from its name and what is installed around
// it. For libraries with their own numbering, such as cuFFT and cuDNN, it is their own version.
std::optional<ToolkitVersion> toolkit_version_of(Arena& arena, std::string_view library_path);

// The paths of the entries of a folder whose names start with `prefix`.
List<std::string_view> paths_starting_with(Arena& arena, std::string_view folder,
                                           std::string_view prefix);

// Toolkits keep there the libraries that serve only for linking.
bool is_in_stubs_folder(std::string_view path);

}  // namespace cudaprobe
