// NVRTC reads included files itself, and rejects a byte-order mark in one.
#pragma once

#include <optional>

#include "lib/jit/compile.h"

namespace cudaprobe {

// The same source with the files that it includes as in-memory headers, from which the mark can be
// taken. Nothing if none of them has one, or if they are over the limit together.
std::optional<Source> with_marked_includes_in_memory(Arena& arena, const Source& source);

}  // namespace cudaprobe
