// What NVML says of a GPU's condition at one moment.
#pragma once

#include <cstdint>
#include <optional>

#include "lib/model/fields.h"

namespace cudaprobe {

struct PcieLink {
  uint32_t generation = 0;
  uint32_t lanes = 0;
  WIRE_FIELDS(generation, lanes)

  bool falls_short_of(PcieLink best) const {
    return generation < best.generation || lanes < best.lanes;
  }
};

// Bits of Vitals::throttle_reasons, as NVML numbers them.
constexpr uint64_t kThrottledByHardware = 0x08;
constexpr uint64_t kThrottledForHeatByDriver = 0x20;
constexpr uint64_t kThrottledForHeatByHardware = 0x40;
constexpr uint64_t kThrottledByPowerBrake = 0x80;

enum class Recovery : uint32_t { kNone, kReset, kReboot, kDrainPeers, kDrainAndReset };

struct Vitals {
  std::optional<uint32_t> celsius;
  std::optional<uint32_t> slowdown_celsius;
  std::optional<int64_t> corrected_errors;  // since the driver was loaded
  std::optional<int64_t> remapped_rows;
  uint64_t throttle_reasons = 0;
  bool is_at_speed = false;  // in a performance state for work, where the link does not rest
  std::optional<PcieLink> link;
  std::optional<PcieLink> best_link;  // that the card and its slot both have
  Recovery recovery = Recovery::kNone;
  bool is_vgpu = false;
  WIRE_FIELDS(celsius, slowdown_celsius, corrected_errors, remapped_rows, throttle_reasons,
              is_at_speed, link, best_link, recovery, is_vgpu)
};

}  // namespace cudaprobe
