// What NVML knows that could keep a GPU from work. None of this starts CUDA.
#pragma once

#include "lib/model/gpu/gpu_state.h"
#include "lib/nvidia/nvml.h"

namespace cudaprobe {

// Appends one for each GPU, in NVML's order. What a GPU or an old NVML cannot tell keeps its
// default.
Status read_gpu_states(Arena& arena, const Nvml& nvml, List<GpuState>& states);

}  // namespace cudaprobe
