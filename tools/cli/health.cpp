#include <algorithm>

#include "tools/cli/probing.h"
#include "tools/cli/progress_bar.h"

namespace cudaprobe::cli {
namespace {

constexpr Option kOptions[] = {
    {"--memory-percent", "N", "test this share of the free memory (95)"},
    {"--duration", "SECONDS", "burn in: keep the GPUs under verified load for this long"},
    kFailOnOption,
};

constexpr Example kExamples[] = {
    {"Check every idle GPU in a few seconds, and fail if one is slow", "health --fail-on warning"},
    {"Burn in a new card for ten minutes", "health --device 0 --duration 600"},
    {"Write metrics for node_exporter",
     "health --format prometheus --output cudaprobe-health.prom"},
};

int run(const Arguments& arguments) {
  const std::optional<Probing> probing = Probing::from(arguments);
  const std::optional<uint64_t> percent = arguments.positive_integer("--memory-percent");
  const std::optional<uint64_t> duration_ms = arguments.milliseconds("--duration");
  if (!probing || !percent || !duration_ms) return kExitCannotRun;
  const cudaprobe_health_options options = {
      .size = sizeof options,
      .memory_percent = static_cast<uint32_t>(std::min<uint64_t>(*percent, UINT32_MAX)),
      .duration_ms = *duration_ms};
  std::optional<ProgressBar> bar(std::in_place, *duration_ms);
  const Report report = probing->run(cudaprobe_probe_health, &options);
  bar.reset();
  return probing->finish(report);
}

}  // namespace

constexpr Command kHealthCommand = {
    "health",  "Check that each GPU is as fast and as correct as it should be",
    kOptions,  kProbeOptions,
    kExamples, run};

}  // namespace cudaprobe::cli
