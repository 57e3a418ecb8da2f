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
    return status ||
           (status.error().status == CUDAPROBE_ERROR_NVIDIA && took(reading, status.error().code));
  }

  bool took(GpuReading reading, int code) {
    const FailedReading failure = {reading, code};
    if (code != 0 && !means_no_reading(code) && std::ranges::count(failed_, failure) == 0)
      failed_.push(arena_, failure);
    return code == 0;
  }

 private:
  Arena& arena_;
  List<FailedReading>& failed_;
};

}  // namespace cudaprobe
