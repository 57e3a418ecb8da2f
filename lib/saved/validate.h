// The rules and the reports trust an observation's indices, names and sizes. This is why they may.
#pragma once

#include "lib/saved/saved.h"

namespace cudaprobe {

// Enums need no check: they are read by name.
Status validate(const Request& request, const Observation& observation);

}  // namespace cudaprobe
