// A fix that is a change of environment or library, and can therefore be tried.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "lib/base/list.h"
#include "lib/model/program/environment.h"

namespace cudaprobe {

struct Edit {
  // The last two are for LD_LIBRARY_PATH and LD_PRELOAD.
  enum Kind : int32_t { kSet, kUnset, kDropEntry, kPrependEntry };

  Kind kind = kUnset;
  std::string_view name;
  std::string_view value;
};

struct Fix {
  List<Edit> edits;
  std::string_view libcuda;  // the file that the loader takes after the edits, if it is another
  bool brings_unsafe_library = false;  // from where other users can write
};

// What a variable holds after all edits of it, in order. Nothing if it ends up unset.
std::optional<std::string_view> edited_value(Arena& arena, const Environment& environment,
                                             std::span<const Edit> edits, std::string_view name);

// Each name once.
List<std::string_view> edited_names(Arena& arena, std::span<const Edit> edits);

// The shell commands that make `edits`. They keep the `earlier` edits of the same variables, so
// that one fix does not undo another.
std::string_view shell_commands(Arena& arena, const Environment& environment,
                                std::span<const Edit> earlier, std::span<const Edit> edits);

}  // namespace cudaprobe
