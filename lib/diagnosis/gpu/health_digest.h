// A health check observes a series of rounds and readings. Its rules read the worst of them.
#pragma once

#include "lib/model/digest.h"

namespace cudaprobe {

// Leaves the worst run of each check, with its peak beside a rate, and each GPU's worst state. Adds
// the readings before and after as checks.
void sum_up_health(Arena& arena, const Observation& observation, Digest& digest);

}  // namespace cudaprobe
