#include "lib/probe/health.h"

#include <algorithm>

#include "lib/base/strings.h"
#include "lib/diagnosis/gpu/health_limits.h"
#include "lib/host/libraries/toolkits.h"
#include "lib/model/libraries/cuda_releases.h"
#include "lib/probe/device_query.h"
#include "lib/probe/doctor.h"
#include "lib/probe/gpu_work.h"
#include "lib/probe/health_results.h"
#include "lib/probe/machine_state.h"
#include "lib/probe/vitals_log.h"

namespace cudaprobe {
namespace {

using std::chrono::seconds;

constexpr uint32_t kDefaultMemoryPercent = 95;
constexpr uint32_t kIntegratedMemoryPercent = 25;  // the host lives in that memory too
// How much longer than planned a phase may take, so that one hung GPU leaves time for the others.
constexpr Duration kPatience = seconds(60);
// A burn-in goes in rounds, with a reading of NVML in each. Their number bounds the host's memory.
constexpr Duration kShortestRound = seconds(10);
constexpr int64_t kMostRounds = 60;
constexpr Stage kLoadStages[] = {Stage::kMemoryTest, Stage::kTensorCores, Stage::kFp32};

// About two blocks of the multiply for each SM.
MatrixSize matrix_for(const Device& device) {
  const auto blocks =
      2 * static_cast<uint32_t>(device.attribute("multiprocessor_count").value_or(1));
  uint32_t across = 1;
  while ((across + 1) * (across + 1) <= blocks) ++across;
  return {128 * across, 128 * across, 128 * across};
}

// The installed cuBLAS may not suit this driver or GPU. That explains a refusal or a crash, but not
// a wrong result, a hang, a kill or an error of the GPU's context.
bool may_be_the_librarys_fault(const Check& check) {
  const bool is_refusal = check.was_refused() && check.library != Library::kDriver;
  return is_refusal || (check.outcome == Outcome::kCrashed && !check.was_killed());
}

class HealthRun {
 public:
  HealthRun(Probe& probe, const HealthRequest& request, std::span<Worker*> worker_of)
      : probe_(probe), report_(probe.report), request_(request), worker_of_(worker_of) {}

  Status load_all(Duration duration) {
    const List<size_t> gpus = results_.fault_free_gpus();
    const int64_t turns = probe_.workers.in_process() ? std::max<int64_t>(1, std::ssize(gpus)) : 1;
    const Duration each = duration / turns / std::ssize(kLoadStages);
    for (const size_t index : gpus) {
      const Device& device = report_.devices[index];
      const bool is_integrated = device.has("integrated");
      const Route route = results_.has_passed(index, Route::kCubin) ? Route::kCubin : Route::kPtx;
      for (const Stage stage : {Stage::kPageableToGpu, Stage::kPageableToHost})
        queue(index, {stage});
      queue(index, {Stage::kMemoryBandwidth});
      queue(index, {.stage = Stage::kMatrixMultiply, .route = route, .matrix = matrix_for(device)});
      for (const Stage stage : kLoadStages) {
        queue(index, {.stage = stage,
                      .duration_ns = each.count(),
                      .memory_percent = request_.memory_percent.value_or(
                          is_integrated ? kIntegratedMemoryPercent : kDefaultMemoryPercent)});
      }
    }
    return finish_phase(duration);
  }

  // One GPU at a time, since several may share a PCIe switch's link to the host.
  Status copy_pinned() {
    for (const size_t index : results_.fault_free_gpus()) {
      queue(index, {Stage::kPinnedToGpu});
      queue(index, {Stage::kPinnedToHost});
      TRY(finish_phase());
    }
    return {};
  }

  Status multiply_by_cublas() {
    const int32_t driver_major = cuda_major(report_.facts.cuda_driver_version.value_or(0));
    const auto copies =
        find_toolkit_libraries(probe_.arena, {probe_.settings.root}, "libcublas.so");
    const ToolkitLibrary* cublas = copies.find([=](const ToolkitLibrary& copy) {
      return copy.version && copy.version->major <= driver_major;
    });
    for (const size_t index : results_.fault_free_gpus()) {
      if (cublas == nullptr) {
        results_.keep({.stage = Stage::kCublas,
                       .device = index,
                       .detail = "no cuBLAS for this driver is installed"});
      } else {
        queue(index, {.stage = Stage::kCublas,
                      .library = cublas->path,
                      .matrix = matrix_for(report_.devices[index])});
      }
    }
    TRY(finish_phase());
    for (Check& check : report_.checks) {
      if (check.stage != Stage::kCublas || !may_be_the_librarys_fault(check)) continue;
      check = {.stage = check.stage, .device = check.device, .detail = check.detail};
    }
    return {};
  }

  // In a ring, so that each GPU sends once and receives once. Each pair has a worker of its own.
  Status copy_between_gpus() {
    List<size_t> ring;
    for (const size_t index : results_.fault_free_gpus()) {
      // Two processes open each GPU, and no process can open two MIG instances.
      const Device& device = report_.devices[index];
      if (device.attribute("compute_mode") == kComputeModeDefault &&
          starts_with(device.uuid, "GPU-")) {
        ring.push(probe_.arena, index);
      } else if (report_.devices.size() > 1) {
        results_.keep({.stage = Stage::kPeerCopy,
                       .device = index,
                       .detail = "it is a MIG instance, or in an exclusive mode"});
      }
    }
    if (ring.size() < 2) return {};
    for (size_t i = 0; i < ring.size(); ++i) TRY(start_pair(ring[i], ring[(i + 1) % ring.size()]));
    TRY(finish_phase());
    for (size_t i = 0; i < ring.size(); ++i) {
      const auto to = device_label(probe_.arena, report_.devices[ring[(i + 1) % ring.size()]]);
      if (Check* check = results_.find(ring[i], Stage::kPeerCopy, Route::kNone)) {
        check->detail =
            probe_.arena.concat({"to ", to, check->detail.empty() ? "" : ": ", check->detail});
      }
    }
    return {};
  }

 private:
  void queue(size_t index, Step step) {
    step.device = index;
    worker_of_[index]->queue(step);
  }

  Status start_pair(size_t from, size_t to) {
    TRY_LET(assigned, start_worker_for(probe_, from, to));
    worker_of_[from] = assigned.worker;
    queue(from, {.stage = Stage::kContext, .index = assigned.ordinal});
    queue(from, {.stage = Stage::kPeerCopy, .index = assigned.peer_ordinal});
    return {};
  }

  Status finish_phase(Duration planned = {}) {
    const Duration spare = probe_.workers.time_left() - planned;
    const Duration patience = std::min(worker_of_.size() > 1 ? spare / 2 : spare, kPatience);
    TRY(probe_.workers.wait(now() + planned + std::min(spare, patience)));
    for (Worker* worker : worker_of_) {
      if (worker == nullptr) continue;
      for (const Answer& answer : worker->take_answers()) results_.keep(answer.check);
    }
    return probe_.arena.status();
  }

  Probe& probe_;
  Report& report_;
  HealthResults results_{probe_.arena, report_};
  const HealthRequest& request_;
  std::span<Worker*> worker_of_;  // by device; null for one that is left alone
};

}  // namespace

Status observe_health(Probe& probe, const HealthRequest& request) {
  Report& report = probe.report;
  report.required_routes = CUDAPROBE_ROUTE_PTX;  // by which the checks' own kernels go
  read_setup(probe);
  TRY_LET(machine_worker, begin_reading_gpus(probe));
  TRY_LET(first_worker, describe_devices(probe));
  TRY(read_machine_state(probe, machine_worker));
  if (first_worker == nullptr) {
    list_after_failure(probe);
    return {};
  }
  VitalsLog vitals(probe, machine_worker);

  const auto is_idle = [&](size_t index) {
    return sign_of_use(probe.arena, report.facts, report.devices[index]).empty();
  };
  const List<Step> steps = vector_add_steps(probe.arena, kDefaultRoutes, kDefaultVectorElements);
  TRY_LET(worker_of, run_on_some_devices(probe, first_worker, steps, is_idle));

  HealthRun run(probe, request, worker_of);
  const int64_t rounds = std::clamp<int64_t>(request.duration / kShortestRound, 1, kMostRounds);
  const Instant end = now() + request.duration;
  for (int64_t left = rounds; left > 0; --left) {
    // The other work of each round comes out of the duration too.
    TRY(run.load_all(std::max(end - now(), Duration::zero()) / left));
    TRY(vitals.read());
    TRY(run.copy_pinned());
    if (now() >= end) break;
  }
  TRY(run.multiply_by_cublas());
  TRY(vitals.read());
  TRY(run.copy_between_gpus());
  vitals.record();
  return read_machine_state(probe, nullptr);
}

}  // namespace cudaprobe
