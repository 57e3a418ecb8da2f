// Keeps the readings of one GPU that failed, apart from those that it does not have.
#pragma once

#include <algorithm>

#include "lib/model/gpu/gpu_state.h"
#include "lib/nvidia/codes.h"
#include "lib/nvidia/library.h"

namespace cudaprobe {

// Whether this code says only that the GPU, the driver or this user has no such reading.
constexpr bool means_no_reading(int code) {
  using namespace nvml_code;
  return code == kNotSupported || code == kNoPermission || code == kNotFound ||
         code == kFunctionNotFound || code == kInvalidArgument ||
         code == kArgumentVersionMismatch || code == kDeprecated;
}

class Readings {
 public:
  Readings(Arena& arena, List<FailedReading>& failed) : arena_(arena), failed_(failed) {}

  // Returns whether the call answered.
  bool took(GpuReading reading, const Status& status) {
    if (status) return true;
    if (status.error().status == CUDAPROBE_ERROR_NVIDIA) return took(reading, status.error().code);
    // Every driver that we support has the functions for these.
    using enum GpuReading;
    constexpr GpuReading kOld[] = {kComputeMode, kEccErrors, kTemperature, kClocks, kLink};
    if (std::ranges::count(kOld, reading) != 0) keep({reading, nvml_code::kFunctionNotFound});
    return false;
  }

  bool took(GpuReading reading, int code) {
    if (code != 0 && !means_no_reading(code)) keep({reading, code});
    return code == 0;
  }

 private:
  void keep(const FailedReading& failure) {
    if (std::ranges::count(failed_, failure) == 0) failed_.push(arena_, failure);
  }

  Arena& arena_;
  List<FailedReading>& failed_;
};

}  // namespace cudaprobe
