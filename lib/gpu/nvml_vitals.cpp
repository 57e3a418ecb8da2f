#include "lib/gpu/nvml_vitals.h"

#include <algorithm>

namespace cudaprobe {
namespace {

using enum GpuReading;

constexpr int kGpuSensor = 0;
constexpr int kSlowdownThreshold = 1;
constexpr int kCorrectedErrors = 0;
constexpr int kSlowestWorkingState = 2;  // GeForce cards compute in P2, and the others in P0
constexpr unsigned kRecoveryActionField = 230;

template <class Reader>
std::optional<PcieLink> read_link(NvmlDevice handle, const Reader& generation, const Reader& lanes,
                                  Readings& readings) {
  PcieLink link;
  if (!readings.took(kLink, generation(handle, &link.generation)) ||
      !readings.took(kLink, lanes(handle, &link.lanes)))
    return std::nullopt;
  return link.generation > 0 && link.lanes > 0 ? std::optional(link) : std::nullopt;
}

}  // namespace

Vitals read_vitals(const Nvml& nvml, NvmlDevice handle, Readings& readings) {
  Vitals vitals;
  unsigned celsius = 0;
  if (readings.took(kTemperature, nvml.nvmlDeviceGetTemperature(handle, kGpuSensor, &celsius)))
    vitals.celsius = celsius;
  if (readings.took(kTemperature,
                    nvml.nvmlDeviceGetTemperatureThreshold(handle, kSlowdownThreshold, &celsius)) &&
      celsius > 0) {
    vitals.slowdown_celsius = celsius;
  }
  unsigned long long value = 0;
  if (readings.took(kEccErrors, nvml.nvmlDeviceGetTotalEccErrors(handle, kCorrectedErrors,
                                                                 kNvmlSinceDriverLoad, &value))) {
    vitals.corrected_errors = static_cast<int64_t>(value);
  }
  if (readings.took(kClocks, nvml.nvmlDeviceGetCurrentClocksThrottleReasons(handle, &value)))
    vitals.throttle_reasons = value;

  unsigned corrected = 0;
  unsigned uncorrected = 0;
  unsigned ignored = 0;
  if (readings.took(kMemoryRepairs, nvml.nvmlDeviceGetRemappedRows(handle, &corrected, &uncorrected,
                                                                   &ignored, &ignored))) {
    vitals.remapped_rows = int64_t{corrected} + uncorrected;
  }

  int state = 0;
  vitals.is_at_speed = readings.took(kClocks, nvml.nvmlDeviceGetPerformanceState(handle, &state)) &&
                       state <= kSlowestWorkingState;
  vitals.link = read_link(handle, nvml.nvmlDeviceGetCurrPcieLinkGeneration,
                          nvml.nvmlDeviceGetCurrPcieLinkWidth, readings);
  vitals.best_link = read_link(handle, nvml.nvmlDeviceGetMaxPcieLinkGeneration,
                               nvml.nvmlDeviceGetMaxPcieLinkWidth, readings);

  NvmlFieldValue field{.id = kRecoveryActionField};
  if (readings.took(kRecoveryAction, nvml.nvmlDeviceGetFieldValues(handle, 1, &field)) &&
      readings.took(kRecoveryAction, field.status)) {
    vitals.recovery = static_cast<Recovery>(
        std::min(static_cast<uint32_t>(field.value), static_cast<uint32_t>(Recovery::kOther)));
  }
  int mode = 0;
  vitals.is_vgpu =
      readings.took(kVirtualization, nvml.nvmlDeviceGetVirtualizationMode(handle, &mode)) &&
      mode == kNvmlVgpuGuest;
  return vitals;
}

}  // namespace cudaprobe
