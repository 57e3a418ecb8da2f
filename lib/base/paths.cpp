#include "lib/base/paths.h"

#include <algorithm>

#include "lib/base/strings.h"

namespace cudaprobe {

std::string_view base_name(std::string_view path) {
  return drop(path, path.rfind('/') + 1);  // npos + 1 is 0
}

std::string_view folder_name(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return take(path, std::max<size_t>(slash, 1));
}

std::string_view without_trailing_slashes(std::string_view path) {
  return take(path, path.find_last_not_of('/') + 1);
}

std::string_view absolute_path(Arena& arena, std::string_view folder, std::string_view path) {
  if (starts_with(path, "/") || folder.empty()) return path;
  if (path.empty() || path == ".") return folder;
  return arena.concat(
      {without_trailing_slashes(folder), '/', starts_with(path, "./") ? drop(path, 2) : path});
}

}  // namespace cudaprobe
