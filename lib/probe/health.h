#pragma once

#include "lib/probe/probe.h"

namespace cudaprobe {

struct HealthRequest {
  std::optional<uint32_t> memory_percent;
  Duration duration{};
};

// Tests the memory, the copies and the arithmetic of every selected GPU that no one else is using,
// and reads NVML before and after.
Status observe_health(Probe& probe, const HealthRequest& request);

}  // namespace cudaprobe
