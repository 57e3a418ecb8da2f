#pragma once

#include <string_view>

#include "lib/saved/saved.h"

namespace cudaprobe {

// The text is a stranger's. What this returns has passed validate(), and lives in the arena.
Result<Saved> read_saved(Arena& arena, std::string_view text);

}  // namespace cudaprobe
