// One piece of work for a worker, and what comes back.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/list.h"
#include "lib/model/check.h"
#include "lib/model/fields.h"
#include "lib/model/gpu/device.h"
#include "lib/model/machine/machine.h"

namespace cudaprobe {

struct CompileRequest {
  Stage kernels_of = Stage::kVectorAdd;
  Capability capability;
  int32_t cuda_driver_version = 0;
  List<NvrtcCopy> nvrtc;  // as the host finds them
  WIRE_FIELDS(kernels_of, capability, cuda_driver_version, nvrtc)
};

// Each stage reads only the fields that it needs.
struct Step {
  Stage stage = Stage::kKernelList;
  Route route = Route::kNone;
  std::optional<size_t> device;  // the report's index for the GPU, copied into the check
  int32_t index = 0;             // the GPU's ordinal in this worker, or NVML's index for it
  std::string_view root;
  std::string_view library;
  uint64_t elements = 0;
  List<int32_t> peer_ordinals;
  MatrixSize matrix;
  CompileRequest compile;
  std::string_view image;   // for the nvrtc route; empty if compiling failed
  int64_t duration_ns = 0;  // for which a health check repeats
  uint32_t memory_percent = 0;
  WIRE_FIELDS(duration_ns, memory_percent, stage, route, device, index, root, library, elements,
              peer_ordinals, matrix, compile, image)

  Check new_check() const { return {.stage = stage, .route = route, .device = device}; }
};

// What a step says while it works, so that long work is not taken for a hang.
struct Event {
  std::string_view path;  // that it reads next, where that could block
  WIRE_FIELDS(path)
};

// Each stage fills only the fields that it learns.
struct Answer {
  Check check;
  List<Device> devices;
  std::optional<int32_t> device_count;
  std::string_view driver_version;
  std::optional<int32_t> cuda_driver_version;
  std::optional<int32_t> cuda_runtime_version;
  List<bool> peer_access;  // for each of the step's peer_ordinals
  List<KernelGpu> kernel_gpus;
  List<GpuState> gpu_states;
  std::string_view image;
  WIRE_FIELDS(check, devices, image, kernel_gpus, gpu_states, device_count, driver_version,
              cuda_driver_version, cuda_runtime_version, peer_access)
};

}  // namespace cudaprobe
