// The speed that a check measured, and the limit that it is held against.
#pragma once

#include <optional>
#include <string_view>

#include "lib/model/check.h"

namespace cudaprobe {

struct RateUnit {
  std::string_view measurement;
  std::string_view peak_measurement;
  double scale;
  std::string_view label;
};

struct Rate {
  const RateUnit* unit;
  double value;
  std::optional<double> peak;
};

// Nothing if the check measured no rate.
std::optional<Rate> rate_of(const Check& check);

// "3010.2 GB/s, 90% of 3352.3"
std::string_view rate_text(Arena& arena, const Rate& rate);

}  // namespace cudaprobe
