#include "lib/model/program/environment.h"

#include "lib/base/strings.h"

namespace cudaprobe {

List<std::string_view> loader_entries(Arena& arena, std::string_view name, std::string_view value) {
  List<std::string_view> entries;
  if (value.empty()) return entries;
  for (const std::string_view part : split(arena, value, ':')) {
    for (const std::string_view entry : split(arena, part, name == kLdPreload ? ' ' : ';')) {
      // An empty folder is the working directory.
      if (!entry.empty() || name != kLdPreload) entries.push(arena, entry);
    }
  }
  return entries;
}

}  // namespace cudaprobe
