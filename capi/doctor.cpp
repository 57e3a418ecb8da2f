#include "lib/probe/doctor.h"

#include "capi/boundary.h"
#include "capi/probe.h"
#include "lib/base/strings.h"
#include "lib/diagnosis/finding_id.h"
#include "lib/worker/steps/extra_steps.h"

using namespace cudaprobe;

namespace {

Result<List<std::string_view>> read_ids(Arena& arena, const char* text) {
  constexpr size_t kMaxBytes = size_t{16} << 10;
  List<std::string_view> ids;
  if (text == nullptr || *text == '\0') return ids;
  if (strnlen(text, kMaxBytes + 1) > kMaxBytes) {
    return invalid_argument({"the ids to ignore are over the limit of ", kMaxBytes, " bytes"});
  }
  for (const std::string_view id : split(arena, text, ',')) {
    const FindingKind* kind = find_finding_kind(trim(id));
    if (kind == nullptr) return invalid_argument({"no finding has the id \"", take(id, 100), '"'});
    ids.push(arena, kind->id);
  }
  return ids;
}

Result<Needs> read_needs(const cudaprobe_doctor_options& wanted) {
  if (wanted.min_gpus < 0) return invalid_argument({"min_gpus is negative"});
  if (wanted.min_capability != 0 && wanted.min_capability < 10) {
    return invalid_argument({"min_capability is ", wanted.min_capability, ": write 8.6 as 86"});
  }
  const bool is_stated = wanted.min_capability != 0 || wanted.min_free_memory_bytes != 0;
  return Needs{.gpu_count = static_cast<size_t>(std::max(wanted.min_gpus, is_stated ? 1 : 0)),
               .free_memory_bytes = static_cast<int64_t>(
                   std::min<uint64_t>(wanted.min_free_memory_bytes, INT64_MAX)),
               .capability = {wanted.min_capability / 10, wanted.min_capability % 10}};
}

Status read_request(Probe& probe, const cudaprobe_doctor_options& wanted) {
  Request& request = probe.request;
  if (wanted.depth < CUDAPROBE_DEPTH_COMPUTE || wanted.depth > CUDAPROBE_DEPTH_FULL) {
    return invalid_argument({"no depth has the number ", wanted.depth});
  }
  request.depth = static_cast<Depth>(wanted.depth);
  TRY(require_routes(probe, wanted.routes));
  if (wanted.routes != 0 && (request.depth == Depth::kPassive || request.depth == Depth::kQuery)) {
    return invalid_argument({"a route can be proved only at the depth compute or full"});
  }
  TRY_LET(no_trials, read_flag(wanted.no_trials, "no_trials"));
  TRY_LET(needs, read_needs(wanted));
  TRY_LET(ignored, read_ids(probe.arena, wanted.ignore));

  request.needs = needs;
  request.ignored_ids = ignored;
  request.tries_fixes =
      !no_trials && request.depth != Depth::kPassive && !probe.workers.in_process();
  return {};
}

}  // namespace

cudaprobe_status cudaprobe_probe_doctor(const cudaprobe_options* options,
                                        const cudaprobe_doctor_options* doctor_options,
                                        cudaprobe_report** report, cudaprobe_error* error) {
  return run_probe(options, {ProbeKind::kDoctor, kDoctorRules, run_profile_step}, report, error,
                   [&](Probe& probe) -> Status {
                     TRY_LET(wanted, read_options(doctor_options, "cudaprobe_doctor_options"));
                     TRY(read_request(probe, wanted));
                     return observe_doctor(probe);
                   });
}

cudaprobe_status cudaprobe_probe_environment(const cudaprobe_options* options,
                                             cudaprobe_report** report, cudaprobe_error* error) {
  return run_probe(options, {ProbeKind::kEnvironment, kEnvironmentRules}, report, error,
                   [](Probe& probe) { return observe_environment(probe); });
}
