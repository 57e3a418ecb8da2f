// Arithmetic with exact results. Every SM does the same work, so a wrong one can be named.
#pragma once

#include "lib/checks/check_run.h"

namespace cudaprobe {

namespace embedded {
extern const char fp32_loop_ptx[];
extern const char tensor_loop_ptx[];
}  // namespace embedded

// Each takes the kernel of that name, above.
Status check_fp32(const CheckRun& run, const void* image);
Status check_tensor_cores(const CheckRun& run, const void* image);

}  // namespace cudaprobe
