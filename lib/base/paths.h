// Paths as text. Nothing here looks at a file.
#pragma once

#include <string_view>

#include "lib/base/arena.h"

namespace cudaprobe {

std::string_view base_name(std::string_view path);
std::string_view folder_name(std::string_view path);
std::string_view without_trailing_slashes(std::string_view path);

// As seen from `folder`, without resolving links. Unchanged if the folder is unknown.
std::string_view absolute_path(Arena& arena, std::string_view folder, std::string_view path);

}  // namespace cudaprobe
