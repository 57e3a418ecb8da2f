#include "lib/probe/health.h"

#include "capi/boundary.h"
#include "capi/probe.h"
#include "lib/worker/steps/extra_steps.h"

using namespace cudaprobe;

namespace {

constexpr uint64_t kLongestDurationMs = uint64_t{24} * 60 * 60 * 1000;

Result<HealthRequest> read_request(const cudaprobe_health_options* given) {
  TRY_LET(wanted, read_options(given, "cudaprobe_health_options"));
  if (wanted.memory_percent > 100) {
    return invalid_argument(
        {"the share of memory is ", wanted.memory_percent, "%, which is over 100"});
  }
  if (wanted.duration_ms > kLongestDurationMs) {
    return invalid_argument({"the duration is over the limit of 24 hours"});
  }
  HealthRequest request{.duration = std::chrono::milliseconds(wanted.duration_ms)};
  if (wanted.memory_percent != 0) request.memory_percent = wanted.memory_percent;
  return request;
}

}  // namespace

cudaprobe_status cudaprobe_probe_health(const cudaprobe_options* options,
                                        const cudaprobe_health_options* health_options,
                                        cudaprobe_report** report, cudaprobe_error* error) {
  const Result<HealthRequest> request = read_request(health_options);
  const Duration planned = request ? request->duration : Duration();
  const auto observe = [&](Probe& probe) -> Status {
    TRY(request);
    if (probe.settings.workers.timeout <= planned) {
      return invalid_argument({"the timeout must be longer than the duration"});
    }
    return observe_health(probe, *request);
  };
  return run_probe(options, {ProbeKind::kHealth, kHealthRules, run_health_step, planned}, report,
                   error, observe);
}
