#include "lib/host/system_files.h"

#include <unistd.h>

#include <array>
#include <climits>

#include "lib/base/strings.h"
#include "lib/os/files.h"

namespace cudaprobe {

const char* SystemFiles::locate(Pieces path) const {
  return arena.concat({root, arena.concat(path)}).data();
}

bool SystemFiles::exists(Pieces path) const {
  return static_cast<bool>(file_status(arena, locate(path)));
}

std::string_view SystemFiles::text(Pieces path) const {
  constexpr size_t kLimitBytes = size_t{16} << 20;  // modules.dep and maps can pass a megabyte
  const auto content = read_file(arena, locate(path), kLimitBytes);
  return content ? trim(*content) : "";
}

List<std::string_view> SystemFiles::names(Pieces path) const {
  const auto listed = list_folder(arena, locate(path));
  return listed ? *listed : List<std::string_view>();
}

std::string_view SystemFiles::link_name(Pieces path) const {
  std::array<char, PATH_MAX> target{};
  if (readlink(locate(path), target.data(), target.size() - 1) < 0) return "";
  return arena.copy(base_name(target.data()));
}

std::string_view next_word(std::string_view& text) {
  text = trim(text);
  const std::string_view word = take(text, text.find_first_of(" \t\r\n"));
  text = drop(text, word.size());
  return word;
}

bool has_word(std::string_view text, std::string_view word) {
  while (!text.empty()) {
    if (next_word(text) == word) return true;
  }
  return false;
}

}  // namespace cudaprobe
