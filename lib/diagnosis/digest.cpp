// Which of the checks that were made count, and as what.
#include <tuple>

#include "lib/diagnosis/check_rules.h"
#include "lib/diagnosis/diagnose.h"
#include "lib/nvidia/codes.h"

namespace cudaprobe {
namespace {

// CUDA does without the module's files and NVML. Only a hang or a crash matters there, and only if
// CUDA was not there to speak for itself.
bool is_dispensable(const Request& request, const Observation& observation, const Check& failed) {
  return is_beneath_cuda(failed.stage) && !request.policy().relies_on_nvml &&
         (failed.outcome == Outcome::kFailed ||
          find_check(observation.checks, Stage::kDriverLoad) != nullptr);
}

// Reading files is no test of anything, so it is worth a word only where it is why the probe could
// not finish. Of several reads that timed out, the one that says most speaks for all.
bool is_worth_saying(const Request& request, const Observation& observation, const Check& read) {
  if (read.outcome != Outcome::kTimedOut) return read.went_wrong();
  const auto rank = [&](const Check& check) {
    return std::tuple(check.path_in_hand.empty(), !is_stuck_read(check),
                      observation.checks.index_of(check));
  };
  return observation.checks.find([&](const Check& other) {
    if (other.outcome != Outcome::kTimedOut) return false;
    if (only_reads_files(other.stage)) return rank(other) < rank(read);
    if (is_stuck_read(read)) return false;
    // A hang leaves little time for the last read. For an earlier one, it is an excuse only if it
    // rules out a pass itself.
    return read.stage == Stage::kReadMachine || !(is_dispensable(request, observation, other) ||
                                                  (other.device && request.needs.gpu_count > 0));
  }) == nullptr;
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
    if (only_reads_files(seen.stage) && !is_worth_saying(request, observation, seen)) continue;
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
