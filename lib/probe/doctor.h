// The probes that look for causes.
#pragma once

#include "lib/probe/probe.h"

namespace cudaprobe {

// Gathers every fact, goes as far with CUDA as the request's depth says, and tries the fixes.
Status observe_doctor(Probe& probe);

// Reads the environment, and loads no library.
Status observe_environment(Probe& probe);

}  // namespace cudaprobe
