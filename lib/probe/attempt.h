// One more go at what failed, in a fresh worker with a change of environment or library.
#pragma once

#include "lib/probe/probe.h"

namespace cudaprobe {

struct Attempt {
  List<Check> checks;
  std::optional<int32_t> device_count;

  // The first check that did not pass, or null.
  const Check* failure() const {
    return checks.find([](const Check& check) { return !check.passed(); });
  }
};

// Goes as far as `failed` went and no further. So a change that shows other GPUs, which only a
// failure to start calls for, never leads to a context on one.
Result<Attempt> attempt(Probe& probe, const Check& failed, const Fix& remedy);

// The smallest change to CUDA's variables and libcuda that, on top of `base`, makes `failed` pass.
// It is empty if `base` alone does, and absent if none does.
Result<std::optional<Fix>> search_for_cure(Probe& probe, const Check& failed, const Fix& base);

Fix combined(Arena& arena, const Fix& first, const Fix& second);

}  // namespace cudaprobe
