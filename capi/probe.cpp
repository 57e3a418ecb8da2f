#include "capi/probe.h"

#include <algorithm>
#include <cstdlib>

#include "capi/boundary.h"
#include "capi/report.h"
#include "lib/os/files.h"
#include "lib/probe/device_query.h"
#include "lib/probe/gpu_work.h"
#include "lib/probe/list.h"
#include "lib/worker/steps/extra_steps.h"

namespace cudaprobe {

namespace embedded {
extern const char worker[];
extern const uint64_t worker_size;
}  // namespace embedded

namespace {

constexpr Duration kDefaultTimeout = std::chrono::seconds(60);
constexpr uint64_t kLongestTimeoutMs = uint64_t{1} << 40;  // decades, yet safe in nanoseconds

Result<std::string_view> read_root(Arena& arena, const char* root) {
  if (root == nullptr) return std::string_view();
  const auto path = real_path(arena, root);
  const auto status = path ? file_status(arena, *path) : path.error();
  TRY(arena.status());
  if (!status) return invalid_argument({"cannot use the root ", status.error().message});
  if (!status->is_folder()) return invalid_argument({"the root ", root, " is not a folder"});
  return *path == "/" ? std::string_view() : *path;
}

}  // namespace

Result<ProbeSettings> read_settings(Arena& arena, const cudaprobe_options* given,
                                    Duration planned) {
  TRY_LET(options, read_options(given, "cudaprobe_options"));
  TRY_LET(in_process, read_flag(options.in_process, "in_process"));
  TRY_LET(selector, parse_selector(arena, options.devices));
  TRY_LET(root, read_root(arena, options.root));
  const Duration timeout =
      options.timeout_ms == 0
          ? kDefaultTimeout + planned
          : std::chrono::milliseconds(std::min(options.timeout_ms, kLongestTimeoutMs));
  const char* worker_path =
      options.worker_path != nullptr ? options.worker_path : secure_getenv("CUDAPROBE_WORKER");
  return ProbeSettings{
      .workers = {.in_process = in_process,
                  .timeout = timeout,
                  .program = {.path = arena.copy(worker_path != nullptr ? worker_path : ""),
                              .image = {embedded::worker, embedded::worker_size}},
                  .cancel = options.cancel != nullptr ? &options.cancel->token : nullptr},
      .selector = selector,
      .root = root};
}

cudaprobe_status run_probe(const cudaprobe_options* options, ProbeKind kind,
                           cudaprobe_report** report, cudaprobe_error* error,
                           Callback<Status(Probe&)> conduct, Duration planned) {
  return hand_over(report, error, [&]() -> Result<cudaprobe_report*> {
    TRY_LET(handle, make_owned<cudaprobe_report>());
    TRY_LET(settings, read_settings(handle->arena, options, planned));
    settings.workers.extra_steps = kind == ProbeKind::kDoctor ? run_profile_step : run_health_step;
    Probe probe(handle->arena, settings, kind);
    TRY(conduct(probe));
    TRY_LET(concluded, probe.conclude());
    TRY(publish(concluded, *handle));
    return handle.release();
  });
}

Status check_routes(cudaprobe_route routes) {
  for (const Route route : kRoutes) routes &= ~static_cast<cudaprobe_route>(route);
  if (routes != 0) return invalid_argument({"routes has bits that name no route: ", routes});
  return {};
}

}  // namespace cudaprobe

using namespace cudaprobe;

cudaprobe_status cudaprobe_probe_list(const cudaprobe_options* options,
                                      const cudaprobe_list_options* list_options,
                                      cudaprobe_report** report, cudaprobe_error* error) {
  return run_probe(options, ProbeKind::kList, report, error, [&](Probe& probe) -> Status {
    TRY_LET(wanted, read_options(list_options, "cudaprobe_list_options"));
    TRY_LET(details, read_flag(wanted.details, "details"));
    return list_devices(probe, details);
  });
}

cudaprobe_status cudaprobe_probe_query(const cudaprobe_options* options, cudaprobe_report** report,
                                       cudaprobe_error* error) {
  return run_probe(options, ProbeKind::kQuery, report, error, [](Probe& probe) -> Status {
    TRY_LET(worker, describe_devices(probe));
    return worker == nullptr ? Status() : query_peer_access(probe, worker);
  });
}

cudaprobe_status cudaprobe_probe_vector_add(const cudaprobe_options* options,
                                            const cudaprobe_vector_add_options* vector_add_options,
                                            cudaprobe_report** report, cudaprobe_error* error) {
  return run_probe(options, ProbeKind::kVectorAdd, report, error, [&](Probe& probe) -> Status {
    TRY_LET(wanted, read_options(vector_add_options, "cudaprobe_vector_add_options"));
    TRY(check_routes(wanted.routes));
    probe.report.required_routes = wanted.routes;
    const List<Step> steps =
        vector_add_steps(probe.arena, wanted.routes == 0 ? kDefaultRoutes : wanted.routes,
                         wanted.elements == 0 ? kDefaultVectorElements : wanted.elements);
    TRY_LET(worker, describe_devices(probe));
    return worker == nullptr ? Status() : run_on_devices(probe, worker, steps);
  });
}
