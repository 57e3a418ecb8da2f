#include "lib/base/files.h"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "lib/base/strings.h"
#include "lib/base/text.h"

namespace cudaprobe {

Result<Descriptor> open_file(Arena& arena, std::string_view path, int flags) {
  Descriptor file(open(arena.c_string(path), flags | O_CLOEXEC | O_NOCTTY));
  if (file.is_open()) return file;
  arena.mark_failed(errno);
  return system_error(errno, {"cannot open ", path});
}

Result<std::string_view> read_file(Arena& arena, std::string_view path, size_t limit_bytes) {
  TRY_LET(file, open_file(arena, path, O_RDONLY));
  Text content;
  std::array<char, 4096> chunk{};
  for (size_t total = 0; total <= limit_bytes;) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(file.get(), chunk.data(), chunk.size()));
    if (size < 0) return system_error(errno, {"cannot read ", path});
    if (size == 0) return content.copy_to(arena);
    content.append({std::string_view(chunk.data(), static_cast<size_t>(size))});
    total += static_cast<size_t>(size);
  }
  return system_error(EFBIG, {path, " is over the limit of ", limit_bytes, " bytes"});
}

Result<List<std::string_view>> list_folder(Arena& arena, std::string_view path) {
  DIR* folder = opendir(arena.c_string(path));
  if (folder == nullptr) {
    arena.mark_failed(errno);
    return system_error(errno, {"cannot open ", path});
  }
  List<std::string_view> names;
  while (const dirent* entry = readdir(folder)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.push(arena, arena.copy(name));
  }
  closedir(folder);
  std::sort(names.begin(), names.end());
  return names;
}

Result<struct stat> file_status(Arena& arena, std::string_view path) {
  struct stat status {};
  if (stat(arena.c_string(path), &status) != 0) return system_error(errno, {path});
  return status;
}

Result<std::string_view> real_path(Arena& arena, std::string_view path) {
  std::array<char, PATH_MAX> resolved{};
  if (realpath(arena.c_string(path), resolved.data()) == nullptr) {
    return system_error(errno, {path});
  }
  return arena.copy(resolved.data());
}

Status write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (size < 0) return system_error(errno, {"cannot write"});
    bytes.remove_prefix(static_cast<size_t>(size));
  }
  return {};
}

std::string_view base_name(std::string_view path) {
  return drop(path, path.rfind('/') + 1);  // npos + 1 is 0
}

std::string_view folder_name(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return take(path, std::max<size_t>(slash, 1));
}

}  // namespace cudaprobe
