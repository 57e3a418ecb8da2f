// The probe that compares files with a machine: this one, or one that is described.
#pragma once

#include <span>
#include <string_view>

#include "lib/probe/probe.h"

namespace cudaprobe {

constexpr size_t kMaxArchitectures = 64;

struct InspectRequest {
  std::span<const std::string_view> paths;
  const char* architectures = nullptr;
  const char* driver = nullptr;
};

Status observe_binaries(Probe& probe, const InspectRequest& request);

}  // namespace cudaprobe
