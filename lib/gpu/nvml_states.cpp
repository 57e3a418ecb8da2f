#include "lib/gpu/nvml_states.h"

#include <algorithm>

#include "lib/gpu/nvml_devices.h"
#include "lib/gpu/nvml_vitals.h"
#include "lib/nvidia/codes.h"

namespace cudaprobe {
namespace {

using enum GpuReading;

FabricState fabric_state(const Nvml& nvml, NvmlDevice handle, Readings& readings) {
  NvmlVersionedFabric versioned;
  NvmlFabric& fabric = versioned.fabric;
  // The second is deprecated, but all that older drivers have.
  const bool answered =
      readings.took(kFabric, nvml.nvmlDeviceGetGpuFabricInfoV(handle, &versioned)) ||
      readings.took(kFabric, nvml.nvmlDeviceGetGpuFabricInfo(handle, &fabric));
  if (!answered || fabric.state == kNvmlFabricNotSupported) return FabricState::kNone;
  if (fabric.state != kNvmlFabricCompleted) return FabricState::kWaiting;
  return fabric.status == 0 ? FabricState::kReady : FabricState::kFailed;
}

bool is_unlicensed_vgpu(const Nvml& nvml, NvmlDevice handle, Readings& readings) {
  int mode = 0;
  NvmlLicences licences{};
  if (!readings.took(kVirtualization, nvml.nvmlDeviceGetVirtualizationMode(handle, &mode)) ||
      mode != kNvmlVgpuGuest ||
      !readings.took(kVirtualization,
                     nvml.nvmlDeviceGetGridLicensableFeatures_v4(handle, &licences))) {
    return false;
  }
  return licences.is_supported != 0 && licences.count > 0 &&
         std::ranges::none_of(licences.features, &NvmlLicence::is_licensed);
}

MemoryHealth memory_health(const Nvml& nvml, NvmlDevice handle, Readings& readings) {
  MemoryHealth health;
  unsigned long long errors = 0;
  if (readings.took(kEccErrors, nvml.nvmlDeviceGetTotalEccErrors(handle, kNvmlUncorrectedErrors,
                                                                 kNvmlSinceDriverLoad, &errors))) {
    health.uncorrected_errors = static_cast<int64_t>(errors);
  }
  unsigned corrected = 0;
  unsigned uncorrected = 0;
  unsigned pending = 0;
  unsigned failed = 0;
  if (readings.took(kMemoryRepairs, nvml.nvmlDeviceGetRemappedRows(handle, &corrected, &uncorrected,
                                                                   &pending, &failed))) {
    health.repair_pending = pending != 0;
    health.repair_failed = failed != 0;
  } else if (int pages = 0; readings.took(
                 kMemoryRepairs, nvml.nvmlDeviceGetRetiredPagesPendingStatus(handle, &pages))) {
    health.repair_pending = pages != 0;
  }
  return health;
}

// NVML gives none of them unless there is room for all, and more may start between two calls.
std::span<const NvmlProcess> list_processes(Arena& arena, const Nvml& nvml, NvmlDevice handle,
                                            Readings& readings) {
  constexpr size_t kMostProcesses = size_t{1} << 16;
  for (size_t room = 256; room <= kMostProcesses; room *= 4) {
    const std::span<NvmlProcess> listed = arena.make_array<NvmlProcess>(room);
    auto count = static_cast<unsigned>(listed.size());
    const Status status =
        nvml.nvmlDeviceGetComputeRunningProcesses_v2(handle, &count, listed.data());
    if (status) return listed.first(std::min<size_t>(count, listed.size()));
    if (failed_with(status, nvml_code::kInsufficientSize)) continue;
    readings.took(kProcesses, status);
    break;
  }
  return {};
}

// The largest first.
List<GpuProcess> processes(Arena& arena, const Nvml& nvml, NvmlDevice handle, Readings& readings) {
  List<GpuProcess> found;
  for (const NvmlProcess& process : list_processes(arena, nvml, handle, readings)) {
    const auto bytes = static_cast<int64_t>(process.memory_bytes);
    found.push(arena, {static_cast<int32_t>(process.pid),
                       bytes >= 0 ? std::optional(bytes) : std::nullopt});
    // std::sort would add kilobytes to every program that probes.
    for (size_t i = found.size(); i > 1 && found[i - 2].memory_bytes < found[i - 1].memory_bytes;
         --i) {
      std::swap(found[i - 2], found[i - 1]);
    }
  }
  return found;
}

Status read_state(Arena& arena, const Nvml& nvml, unsigned index, GpuState& state) {
  List<Device> described;
  TRY(describe_nvml_device(arena, nvml, index, described));
  TRY(arena.status());
  state.device = described[0];
  state.mig_instances.push_all(arena, std::span(described).subspan(1));

  NvmlDevice handle = nullptr;
  TRY(nvml.nvmlDeviceGetHandleByIndex_v2(index, &handle));
  Readings readings(arena, state.failed_readings);
  if (int mode = 0; readings.took(kComputeMode, nvml.nvmlDeviceGetComputeMode(handle, &mode)))
    state.compute_mode = mode;
  unsigned mig = 0;
  unsigned mig_after_reset = 0;
  state.mig_enabled =
      readings.took(kMigMode, nvml.nvmlDeviceGetMigMode(handle, &mig, &mig_after_reset)) &&
      mig != 0;
  state.fabric = fabric_state(nvml, handle, readings);
  state.unlicensed_vgpu = is_unlicensed_vgpu(nvml, handle, readings);
  state.memory = memory_health(nvml, handle, readings);
  state.vitals = read_vitals(nvml, handle, readings);
  state.processes = processes(arena, nvml, handle, readings);
  return {};
}

}  // namespace

Status read_gpu_states(Arena& arena, const Nvml& nvml, List<GpuState>& states) {
  unsigned count = 0;
  TRY(nvml.nvmlDeviceGetCount_v2(&count));
  for (unsigned index = 0; index < count; ++index) {
    GpuState state;
    if (const Status status = read_state(arena, nvml, index, state); !status) {
      state.nvml_error = status.error().code;
    }
    states.push(arena, state);
  }
  return arena.status();
}

}  // namespace cudaprobe
