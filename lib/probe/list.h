#pragma once

#include "lib/probe/probe.h"

namespace cudaprobe {

// Fills the observation with the driver's GPUs, without CUDA: from the kernel module's files, and
// from NVML where `details` are wanted or those files do not tell.
Status list_devices(Probe& probe, bool details);

}  // namespace cudaprobe
