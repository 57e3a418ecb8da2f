// A driver that fails, crashes or hangs, at each of the calls that a probe makes.
#include <unistd.h>

#include <csignal>
#include <list>
#include <thread>

#include "tests/core/common.h"
#include "tests/support/leftovers.h"

using namespace test;

namespace {

struct Site {
  std::string call;
  std::string stage;
  bool error_matters = true;  // not when cleaning up
};

const Site kStartSites[] = {
    {"cuDriverGetVersion", "driver-load"},
    {"cuInit", "driver-init"},
    {"cuDeviceGetCount", "driver-init"},
};

const Site kDeviceSites[] = {
    {"cuDeviceGet", "device-query"},
    {"cuDeviceGetPCIBusId", "device-query"},
    {"cuDeviceGetName", "device-query"},
    {"cuDeviceGetUuid", "device-query"},
    {"cuDeviceGetUuid_v2", "device-query"},
    {"cuDeviceTotalMem_v2", "device-query"},
    {"cuDeviceGetAttribute", "device-query"},
    {"cuDevicePrimaryCtxRetain", "context"},
    {"cuCtxPushCurrent_v2", "context"},
    {"cuMemGetInfo_v2", "context"},
    {"cuCtxPopCurrent_v2", "context", false},
    {"cuModuleLoadData", "vector-add"},
    {"cuModuleGetFunction", "vector-add"},
    {"cuMemAlloc_v2", "vector-add"},
    {"cuMemcpyAsync", "vector-add"},
    {"cuLaunchKernel", "vector-add"},
    {"kernel", "vector-add"},
    {"cuStreamSynchronize", "vector-add"},
    {"cuMemFree_v2", "vector-add", false},
    {"cuModuleUnload", "vector-add", false},
};

constexpr int kNoGpu = -1;
const Strings kThreeGpus = {"gpus = 3"};

std::string fault_at(const Site& site, const std::string& action, int gpu) {
  return "FAKE_FAULT=" + site.call + "=" + action +
         (gpu == kNoGpu ? "" : ",gpu=" + std::to_string(gpu));
}

// The first check that went wrong is the site's, and every other GPU has its result.
void check_charged(const std::string& json, const Site& site, int gpu, const std::string& outcome) {
  INFO(site.call, " on GPU ", gpu, ": ", outcome);
  const Json report = Json::parse(json);
  const Json& check = report["checks"].find("outcome", outcome);
  CHECK(check["name"].text() == site.stage);
  CHECK(report["verdict"].text() == (outcome == "timed-out" ? "unknown" : "unusable"));
  CHECK_CONTAINS(report["findings"].find("id", report["cause"].text())["evidence"][0].text(),
                 site.stage);
  if (gpu == kNoGpu) {
    CHECK(check["device"].is_null());
    return;
  }
  REQUIRE(report["devices"].size() == 3);
  CHECK(check["device"].text() == report["devices"][gpu]["id"].text());
  for (int other = 0; other < 3; ++other) {
    CHECK((report["devices"][other]["verdict"].text() == "usable") == (other != gpu));
  }
}

// The first GPU keeps the worker that surveyed them all, and the others get their own.
template <class Visit>
void for_each_site(Visit visit) {
  for (const Site& site : kStartSites) visit(site, kNoGpu);
  for (const Site& site : kDeviceSites) {
    for (const int gpu : {0, 1}) visit(site, gpu);
  }
}

bool only_the_site_timed_out(const std::string& json, const Site& site) {
  Strings stages;
  const Json report = Json::parse(json);
  for (const Json& check : report["checks"]) {
    if (check["outcome"].text() == "timed-out") stages.push_back(check["name"].text());
  }
  return stages == Strings{site.stage};
}

void check_workers_are_gone(const Machine& machine) {
  std::set<pid_t> workers;
  for (const Call& call : machine.calls()) workers.insert(call.pid);
  for (const pid_t worker : workers) CHECK(eventually([&] { return !is_running(worker); }));
}

}  // namespace

TEST_CASE("the tables above have every call that a probe makes") {
  const Machine machine("eight-gpus", kThreeGpus);
  probe_vector_add(on(machine), kPtx);
  std::set<std::string> calls;
  for (const Call& call : machine.calls()) calls.insert(call.name);
  for_each_site([&](const Site& site, int) { calls.erase(site.call); });
  calls.erase("cuDevicePrimaryCtxRelease_v2");  // after the last answer
  CHECK(Strings(calls.begin(), calls.end()) == Strings{});
}

TEST_CASE("an error or a crash at any call") {
  const Machine machine("eight-gpus", kThreeGpus);
  const NoLeftovers no_leftovers;
  for_each_site([&](const Site& site, int gpu) {
    const auto json_with = [&](const std::string& action) {
      const ScopedEnv fault({fault_at(site, action, gpu)});
      return probe_vector_add(on(machine), kPtx, 64).render(CUDAPROBE_FORMAT_JSON);
    };
    check_charged(json_with("crash"), site, gpu, "crashed");
    const std::string failed = json_with("999");
    if (site.error_matters) check_charged(failed, site, gpu, "failed");
    CHECK(contains(failed, "999 (CUDA_ERROR_UNKNOWN)") == site.error_matters);
  });
}

// All at once, so that the deadline can be generous. If that starves one on a loaded machine, it
// runs again alone.
TEST_CASE("a hang at any call") {
  const Machine machine("eight-gpus", kThreeGpus);
  const Strings command = {cli_path(),    "vector-add", "--root",      machine.root(),
                           "--route=ptx", "--json",     "--timeout=8", "--elements=64"};
  std::list<Process> probes;
  for_each_site([&](const Site& site, int gpu) {
    probes.emplace_back(command, Env{fault_at(site, "hang", gpu)});
  });
  for_each_site([&](const Site& site, int gpu) {
    Output output = probes.front().wait();
    probes.pop_front();
    if (!only_the_site_timed_out(output.out, site)) {
      output = run(command, {fault_at(site, "hang", gpu)});
    }
    CHECK(output.status == 3);
    check_charged(output.out, site, gpu, "timed-out");
  });
  check_workers_are_gone(machine);
}

TEST_CASE("a deadline leaves nothing behind") {
  const Machine machine("h100", {"fault = cuInit=hang"});
  const NoLeftovers no_leftovers;
  for (const uint64_t timeout_ms : {1, 10, 300}) {
    CHECK(probe_vector_add(on(machine, {.timeout_ms = timeout_ms})).cause() == "probe.timeout");
  }
  check_workers_are_gone(machine);
}

TEST_CASE("the deadline ends a vector too long to finish, also in the caller's process") {
  const Machine machine("h100");
  for (const int in_process : {0, 1}) {
    in_child([&] {
      const auto options = on(machine, {.in_process = in_process, .timeout_ms = 300});
      CHECK(probe_vector_add(options, kPtx, UINT64_MAX).cause() == "probe.timeout");
    });
  }
}

TEST_CASE("a driver that hangs while it is released costs no result") {
  const Machine machine("h100", {"fault = cuDevicePrimaryCtxRelease_v2=hang"});
  const NoLeftovers no_leftovers;
  CHECK(probe_vector_add(on(machine), kPtx).verdict() == CUDAPROBE_VERDICT_USABLE);
}

TEST_CASE("a driver that exits with status 0 has not passed") {
  const Machine machine("h100", {"fault = cuLaunchKernel=exit"});
  const Report report = probe_vector_add(on(machine));
  CHECK(report.cause() == "driver.crash");
  for (const auto route : {kCubin, kPtx, kRuntime}) {
    CHECK(report.check("vector-add", 0, route).outcome != CUDAPROBE_OUTCOME_PASSED);
  }
}

TEST_CASE("a crash in the peer query keeps the other GPUs' rows") {
  const Machine machine("eight-gpus",
                        kThreeGpus + Strings{"fault = cuDeviceCanAccessPeer=crash,gpu=0"});
  const Report report = probe_query(on(machine));
  CHECK(report.check("peer-access", 0).outcome == CUDAPROBE_OUTCOME_CRASHED);
  CHECK(cudaprobe_report_peer_count(report.get()) == 4);
  CHECK(report.render().ends_with("Result = FAIL\n"));
}

TEST_CASE("a broken GPU that was not selected is no concern") {
  const Machine machine("eight-gpus", kThreeGpus + Strings{"fault = cuDeviceGetName=crash,gpu=0"});
  for (const char* devices : {"2", "GPU-a2"}) {
    CHECK(probe_vector_add(on(machine, {.devices = devices}), kPtx).verdict() ==
          CUDAPROBE_VERDICT_USABLE);
  }
}

TEST_CASE("a worker that something else kills is not blamed on the driver") {
  const Machine machine("h100", {"fault = cuInit=hang"});
  for (const int signal : {SIGKILL, SIGTERM, SIGINT, SIGUSR1, SIGXCPU}) {
    for (const bool hits_supervisor : {false, true}) {
      INFO("signal ", signal, ", to the supervisor: ", hits_supervisor);
      machine.forget_calls();
      const std::jthread killer([&] {
        if (!eventually([&] { return !machine.calls("cuInit").empty(); })) return;
        const pid_t runner = machine.calls("cuInit")[0].pid;
        const pid_t target = hits_supervisor ? getpgid(runner) : runner;
        if (target > 0) kill(target, signal);
      });
      const Report report = probe_query(on(machine));
      CHECK(report.cause() == "probe.killed");
      CHECK(report.verdict() == CUDAPROBE_VERDICT_UNKNOWN);
    }
  }
}

TEST_CASE("another thread cancels a probe, and the token stays cancelled") {
  const Machine machine("eight-gpus", kThreeGpus + Strings{"fault = kernel=hang"});
  const NoLeftovers no_leftovers;
  cudaprobe_cancel* cancel = nullptr;
  REQUIRE(cudaprobe_cancel_create(&cancel, nullptr) == CUDAPROBE_OK);
  const cudaprobe_options options = on(machine, {.timeout_ms = UINT64_MAX, .cancel = cancel});
  std::thread canceller([&] {
    eventually([&] { return machine.calls("kernel").size() == 3; });
    cudaprobe_cancel_request(cancel);
  });
  CHECK(probe_vector_add(options).failure().status == CUDAPROBE_ERROR_CANCELLED);
  canceller.join();
  check_workers_are_gone(machine);
  CHECK(probe_list(options).failure().status == CUDAPROBE_ERROR_CANCELLED);
  cudaprobe_cancel_free(cancel);
}
