// Which of the checks that were made count, and as what.
#include "lib/diagnosis/diagnose.h"
#include "lib/nvidia/codes.h"

namespace cudaprobe {
namespace {

// Reading files is no test of anything, so it is worth a word only where it is why the probe could
// not finish. After a hang, the last reads have had little time.
bool is_worth_saying(const Observation& observation, const Check& read) {
  if (read.outcome != Outcome::kTimedOut) return read.went_wrong();
  return observation.checks.find([&](const Check& other) {
    if (other.outcome != Outcome::kTimedOut || &other == &read) return false;
    if (other.path_in_hand.empty() != read.path_in_hand.empty()) return read.path_in_hand.empty();
    return &other < &read;
  }) == nullptr;
}

// CUDA does without the module's files and NVML. Only a hang or a crash matters there, and only if
// CUDA was not there to speak for itself.
bool is_dispensable(const Request& request, const Observation& observation, const Check& failed) {
  return is_beneath_cuda(failed.stage) && !request.policy().relies_on_nvml &&
         (failed.outcome == Outcome::kFailed ||
          find_check(observation.checks, Stage::kDriverLoad) != nullptr);
}

// Our machine code has no PTX beside it, or only the toolkit's, which may be too new for the
// driver. That is our lack, unless the caller needs machine code to run.
bool is_refused_for_forced_ptx(const Digest& digest, const Check& failed) {
  const bool was_refused = failed.cuda_returned(cuda_code::kNoBinaryForGpu) ||
                           failed.cuda_returned(cuda_code::kUnsupportedPtxVersion);
  const bool is_machine_code = failed.route == Route::kCubin || failed.route == Route::kRuntime;
  const auto& environment = digest.facts.environment;
  const Variable* forcing = environment ? environment->find(kForcePtx) : nullptr;
  return was_refused && is_machine_code && forcing != nullptr && forcing->value == "1" &&
         !includes(digest.request.required_routes, failed.route);
}

}  // namespace

Digest make_digest(Arena& arena, const Request& request, const Observation& observation,
                   const RuleSet& rules) {
  const Subject first = observation.subjects.empty() ? Subject() : observation.subjects[0];
  Digest digest{.request = request,
                .facts = facts_of(arena, observation, first),
                .unmatched_selector_terms = observation.unmatched_selector_terms,
                .peers = observation.peers,
                .inspection = observation.inspection.value_or(Inspection())};
  digest.devices.push_all(arena, observation.devices);
  for (const Check& seen : observation.checks) {
    if (only_reads_files(seen.stage) && !is_worth_saying(observation, seen)) continue;
    Check check = seen;
    if (check.went_wrong() && is_dispensable(request, observation, check)) {
      check = {.stage = check.stage, .detail = check.detail, .duration_ns = check.duration_ns};
    } else if (is_refused_for_forced_ptx(digest, check)) {
      check.record(arena,
                   make_error(CUDAPROBE_ERROR_UNSUPPORTED,
                              {"the environment forces PTX, and this route has none that suits"}));
    }
    digest.checks.push(arena, check);
  }
  if (rules.refine != nullptr && arena.status()) rules.refine(arena, observation, digest);
  return digest;
}

}  // namespace cudaprobe
