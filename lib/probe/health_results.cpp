#include "lib/probe/health_results.h"

#include "lib/diagnosis/gpu/health_limits.h"
#include "lib/model/gpu/rates.h"

namespace cudaprobe {

Check* HealthResults::find(size_t index, Stage stage, Route route) {
  for (Check& check : report_.checks) {
    if (check.device == index && check.stage == stage && check.route == route) return &check;
  }
  return nullptr;
}

void HealthResults::keep(Check check) {
  const std::optional<Rate> rate = rate_of(check);
  const auto peak = peak_rate(report_.facts, report_.devices[*check.device], check.stage);
  if (rate && peak) check.measurements.push(arena_, {rate->unit->peak_measurement, *peak});
  Check* earlier = find(*check.device, check.stage, check.route);
  if (earlier == nullptr) return report_.checks.push(arena_, check);
  const std::optional<Rate> earlier_rate = rate_of(*earlier);
  if (check.went_wrong() || (rate && earlier_rate && rate->value < earlier_rate->value))
    *earlier = check;
}

bool HealthResults::has_passed(size_t index, Route route) {
  const Check* check = find(index, Stage::kVectorAdd, route);
  return check != nullptr && check->passed();
}

List<size_t> HealthResults::fault_free_gpus() {
  List<size_t> sound;
  for (size_t index = 0; index < report_.devices.size(); ++index) {
    const auto is_fault = [index](const Check& check) {
      return check.device == index && check.went_wrong();
    };
    if (has_passed(index, Route::kPtx) && report_.checks.find(is_fault) == nullptr &&
        sign_of_use(arena_, report_.facts, report_.devices[index]).empty()) {
      sound.push(arena_, index);
    }
  }
  return sound;
}

}  // namespace cudaprobe
