#pragma once

#include "lib/gpu/nvml_readings.h"
#include "lib/model/gpu/vitals.h"
#include "lib/nvidia/nvml.h"

namespace cudaprobe {

// What NVML does not tell stays unknown.
Vitals read_vitals(const Nvml& nvml, NvmlDevice handle, Readings& readings);

}  // namespace cudaprobe
