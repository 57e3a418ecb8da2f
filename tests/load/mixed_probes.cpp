#include "tests/load/mixed_probes.h"

namespace test {
namespace {

constexpr const char* kEmptyFatbin = "/empty.fatbin";

template <class Own>
Report probe_with(cudaprobe_status (*probe)(const cudaprobe_options*, const Own*,
                                            cudaprobe_report**, cudaprobe_error*),
                  const cudaprobe_options& options, Own own) {
  own.size = sizeof own;
  return Report([&](auto... outputs) { return probe(&options, &own, outputs...); });
}

Report add(cudaprobe_options options) {
  return probe_vector_add(options, CUDAPROBE_ROUTE_PTX, 100);
}

Report environment(cudaprobe_options options) {
  return Report([&](auto... outputs) { return cudaprobe_probe_environment(&options, outputs...); });
}

Report doctor(cudaprobe_options options) {
  return probe_with(cudaprobe_probe_doctor, options, {.routes = CUDAPROBE_ROUTE_PTX});
}

Report multiply(cudaprobe_options options) {
  return probe_with(cudaprobe_probe_matrix_multiply, options,
                    {.routes = CUDAPROBE_ROUTE_PTX, .m = 4, .n = 4, .k = 4});
}

Report health(cudaprobe_options options) {
  return probe_with(cudaprobe_probe_health, options, {});
}

Report inspect(cudaprobe_options options) {
  const std::string file = options.root + std::string(kEmptyFatbin);
  const char* path = file.c_str();
  return probe_with(cudaprobe_probe_inspect, options, {.path_count = 1, .paths = &path});
}

Report without_worker(cudaprobe_options options) {
  const std::string absent = std::string(options.root) + "/no-worker";
  options.worker_path = absent.c_str();
  return probe_query(options);
}

constexpr ProbeKind kKinds[] = {
    {"list", nullptr, [](cudaprobe_options options) { return probe_list(options); }, "unknown"},
    {"list by NVML", nullptr, [](cudaprobe_options options) { return probe_list(options, true); },
     "unknown"},
    {"query", "0", probe_query, "unknown"},
    {"environment", nullptr, environment, "unknown"},
    {"vector add", "0", add, "usable"},
    {"matrix multiply", "0", multiply, "usable"},
    {"doctor", "0", doctor, "usable"},
    {"inspect", "0", inspect, "unknown binary.no-gpu-code"},
    {"health of a GPU that others use", "2", health, "busy health.in-use"},
    {"a crash beside a sound GPU", "0,1", add, "unusable driver.crash"},
    {"a wrong result", "2", add, "unusable compute.wrong-result"},
    {"a bad selector", "no such thing", probe_query, "status 1"},
    {"a worker that cannot start", nullptr, without_worker, "status 4"},
};

}  // namespace

MixedMachine::MixedMachine()
    : Machine("eight-gpus", {"gpus = 3", "gpu2.processes = 4321:1000000000",
                             "fault = cuLaunchKernel=crash,gpu=1;kernel=wrong,gpu=2"}) {
  write_file(root() + kEmptyFatbin, std::string("\x50\xed\x55\xba\1\0\x10", 7) + std::string(9, 0));
}

Report ProbeKind::run(const MixedMachine& machine, const cudaprobe_cancel* cancel) const {
  // The deadline is far off, so that a loaded machine decides no result.
  return probe(on(machine, {.timeout_ms = 900'000, .devices = devices, .cancel = cancel}));
}

std::span<const ProbeKind> probe_kinds() {
  return kKinds;
}

std::string ending_of(const Report& report) {
  if (report.failure() != kOk) return "status " + std::to_string(report.failure().status);
  const Strings verdicts = {"unknown", "usable", "degraded", "busy", "unusable"};
  return verdicts.at(report.verdict()) + (report.cause().empty() ? "" : " " + report.cause());
}

}  // namespace test
