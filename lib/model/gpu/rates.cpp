#include "lib/model/gpu/rates.h"

namespace cudaprobe {
namespace {

constexpr RateUnit kUnits[] = {
    {"bytes_per_second", "peak_bytes_per_second", 1e9, "GB/s"},
    {"flop_per_second", "peak_flop_per_second", 1e12, "TFLOP/s"},
};

}  // namespace

std::optional<Rate> rate_of(const Check& check) {
  for (const RateUnit& unit : kUnits) {
    if (const auto value = check.measurement(unit.measurement)) {
      return Rate{&unit, *value, check.measurement(unit.peak_measurement)};
    }
  }
  return std::nullopt;
}

std::string_view rate_text(Arena& arena, const Rate& rate) {
  const double scale = rate.unit->scale;
  const int decimals = rate.value < 10 * scale ? 2 : 1;
  const std::string_view figure =
      arena.concat({Fixed{rate.value / scale, decimals}, ' ', rate.unit->label});
  if (!rate.peak) return figure;
  return arena.concat({figure, ", ", Fixed{100 * rate.value / *rate.peak, 0}, "% of ",
                       Fixed{*rate.peak / scale, decimals}});
}

}  // namespace cudaprobe
