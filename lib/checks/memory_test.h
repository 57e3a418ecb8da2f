#pragma once

#include "lib/checks/check_run.h"

namespace cudaprobe {

// Writes and reads back two patterns and their inverses over this share of the free memory.
Status check_memory(const CheckRun& run, const PatternKernels& kernels, uint32_t percent);

}  // namespace cudaprobe
