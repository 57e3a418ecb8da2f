// API calls that only read a value from the host's memory. Recording one costs more than the call,
// and PyTorch makes six for each launch.
#pragma once

#include "lib/nvidia/cupti.h"

namespace cudaprobe {

// Lasts until a kind of API call is next enabled. Early releases of CUPTI 12 record them anyway.
void leave_out_trivial_calls(const Cupti& cupti);

}  // namespace cudaprobe
