// The compiling that the nvrtc route needs. It has a worker of its own, so that it overlaps the
// making of contexts, and a compiler that crashes costs no other route.
#pragma once

#include <span>

#include "lib/probe/probe.h"

namespace cudaprobe {

// For each described GPU, in the observation's order, and each of the steps that goes by the nvrtc
// route.
struct Compiled {
  size_t device = 0;
  Answer answer;  // the compiler's
  Step step;      // ready for that GPU's worker
};

// Waits for the compiler alone; the workers in `meanwhile` go on with what they have queued.
Result<List<Compiled>> compile_for_steps(Probe& probe, std::span<const Step> steps,
                                         std::span<Worker* const> meanwhile);

}  // namespace cudaprobe
