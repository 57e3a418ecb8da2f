#pragma once

#include <span>

#include "lib/saved/compare/line.h"

namespace cudaprobe::comparing {

// Goes through all the copies at once, and gives a line for each place where they differ. Noise is
// among them only if `wants_noise`. The lines point into the copies.
List<Line> find_lines(Arena& arena, Scrubber& scrubber, std::span<Saved> copies, bool wants_noise);

}  // namespace cudaprobe::comparing
