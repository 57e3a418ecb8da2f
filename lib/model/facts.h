// What a probe learned about the machine and the process, as opposed to one GPU.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/arena.h"
#include "lib/model/libraries/cupti.h"
#include "lib/model/libraries/installation.h"
#include "lib/model/libraries/library_file.h"
#include "lib/model/machine/machine.h"
#include "lib/model/program/environment.h"

namespace cudaprobe {

struct Facts {
  std::string_view driver_version;  // the kernel module's
  std::optional<int32_t> cuda_driver_version;
  std::optional<int32_t> cuda_runtime_version;
  std::optional<LibraryFile> libcuda;
  std::optional<LibraryFile> nvml;
  std::optional<int32_t> cuda_device_count;
  std::optional<Machine> machine;  // these three only where the probe has surveyed it
  List<KernelGpu> kernel_gpus;
  List<GpuState> gpu_states;
  List<GpuState> gpu_states_before;        // a health check; the others are then from its course
  std::optional<Environment> environment;  // these two only where it has looked for causes
  std::optional<Installation> installation;
  std::optional<CuptiFacts> cupti;  // only at the doctor's full depth
};

// What NVML said of the card that this device is, or is a part of; or null.
const GpuState* find_state(const List<GpuState>& states, const Device& device);

// The GPUs that this process could open, in PCI order, whatever CUDA's variables say.
List<Device> reachable_gpus(Arena& arena, const Facts& facts);

// "13.0" from CUDA's 13000, or "unknown".
std::string_view cuda_version_text(Arena& arena, std::optional<int32_t> version);

}  // namespace cudaprobe
