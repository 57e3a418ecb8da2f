// What a fix does to a trial, and to the facts.
#pragma once

#include "lib/model/digest.h"

namespace cudaprobe {

// It goes as far as `failed` went and no further. So a change that shows other GPUs, which only a
// failure to start calls for, never leads to a context on one.
TrialEffect effect_of(Arena& arena, const Digest& digest, const Check& failed, const Fix& fix);

// What the rules would have read if the probe had been that trial.
Digest digest_after(Arena& arena, const Digest& digest, const Fix& fix,
                    const TrialOutcome& outcome);

}  // namespace cudaprobe
