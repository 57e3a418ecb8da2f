// What NVML says about the GPUs. None of this starts CUDA.
#pragma once

#include "lib/model/gpu/device.h"
#include "lib/nvidia/nvml.h"

namespace cudaprobe {

// Appends the GPU at NVML's index, then its MIG instances. What NVML does not support on a GPU, or
// does not permit, stays unknown.
Status describe_nvml_device(Arena& arena, const Nvml& nvml, unsigned index, List<Device>& devices);

}  // namespace cudaprobe
