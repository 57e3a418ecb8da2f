#include "lib/checks/check_run.h"

#include <algorithm>
#include <array>

#include "lib/base/strings.h"
#include "lib/gpu/timing.h"

namespace cudaprobe {
namespace {

// Each message costs the host a little memory, and a burn-in may last a day.
constexpr Duration kProgressInterval = std::chrono::milliseconds(500);
constexpr int kTimedPasses = 4;

}  // namespace

Status CheckRun::repeat(int at_least, Callback<Status()> pass) const {
  const Instant start = now();
  Instant reported = start;
  for (int64_t done = 0; !check.went_wrong() && (done < at_least || now() - start < duration);
       ++done) {
    TRY(pass());
    if (now() - reported < kProgressInterval) continue;
    TRY(progress());
    reported = now();
  }
  return {};
}

Status CheckRun::measure_rate(std::string_view name, double amount, Callback<Status()> prepare,
                              Callback<Status()> work, Callback<Status()> verify) const {
  std::array<Duration, kTimedPasses> last{};
  size_t done = 0;
  const auto pass = [&]() -> Status {
    TRY(prepare());
    TRY_LET(elapsed, time_on_gpu(context, nullptr, work));
    last[done++ % last.size()] = elapsed;
    return verify();
  };
  TRY(repeat(kTimedPasses, pass));
  const Duration best = *std::min_element(last.begin(), last.end());
  if (!check.went_wrong() && best > Duration::zero()) measure(name, amount / to_seconds(best));
  return {};
}

void CheckRun::measure(std::string_view name, double value) const {
  for (Measurement& each : check.measurements) {
    if (each.name != name) continue;
    each.value = value;
    return;
  }
  check.measurements.push(arena, {name, value});
}

void CheckRun::record_wrong(Pieces detail) const {
  check.outcome = Outcome::kFailed;
  check.detail = arena.concat(detail);
}

Status CheckRun::record_faults(const PatternKernels& kernels) const {
  TRY_LET(faults, kernels.faults());
  measure("wrong_places", static_cast<double>(faults.count));
  if (faults.count == 0) return {};
  List<std::string_view> places;
  for (size_t i = 0; i < std::min<uint64_t>(faults.count, faults.first.size()); ++i) {
    const PatternFaults::Fault& fault = faults.first[i];
    const size_t word = fault.wrong_bits[0] != 0 ? 0 : 1;
    places.push(arena, arena.concat({"0x", ZeroPadded{fault.address + 8 * word, 12, 16},
                                     " (bits 0x", ZeroPadded{fault.wrong_bits[word], 1, 16}, ")"}));
  }
  record_wrong({"wrong data at ", join(arena, places, ", "),
                faults.count > places.size() ? " and more" : ""});
  return {};
}

}  // namespace cudaprobe
