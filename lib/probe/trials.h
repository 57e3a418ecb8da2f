// Runs the trials that the doctor's rules ask for, one at a time, while there is time.
#pragma once

#include "lib/probe/probe.h"

namespace cudaprobe {

Status run_trials(Probe& probe);

}  // namespace cudaprobe
