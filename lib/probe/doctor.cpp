#include "lib/probe/doctor.h"

#include "lib/diagnosis/program/visible_gpus.h"
#include "lib/host/libraries/installation.h"
#include "lib/host/libraries/libraries.h"
#include "lib/host/machine/machine.h"
#include "lib/host/program/environment.h"
#include "lib/probe/device_query.h"
#include "lib/probe/gpu_work.h"
#include "lib/probe/machine_state.h"
#include "lib/profile/find_cupti.h"

namespace cudaprobe {
namespace {

cudaprobe_route routes_to_try(const Report& report) {
  if (report.depth == Depth::kFull) {
    cudaprobe_route all = 0;
    for (const Route route : kRoutes) all |= static_cast<cudaprobe_route>(route);
    return all;
  }
  return report.required_routes != 0 ? report.required_routes : kDefaultRoutes;
}

bool may_lack_ptx_compiler(const Facts& facts) {
  const DriverCopy* compiler = facts.installation->ptx_compiler.chosen();
  return (compiler != nullptr && compiler->kind == CopyKind::kBroken) ||
         facts.environment->value_of(kDisablePtx.name) == "1" ||
         facts.environment->value_of(kDisablePtx.older_name) == "1";
}

Step profile_step(Probe& probe) {
  Facts& facts = probe.report.facts;
  const CuptiFacts& cupti = facts.cupti.emplace(
      find_cupti(probe.arena, probe.settings.root, facts.cuda_driver_version.value_or(0)));
  const bool suits = cupti.library && cupti.obstacle.empty();
  return {.stage = Stage::kProfile, .library = suits ? cupti.library->path : ""};
}

Status use_cuda(Probe& probe) {
  const Depth depth = probe.report.depth;
  // PTX that the driver has in its cache loads even if it could compile none.
  if (depth == Depth::kFull || may_lack_ptx_compiler(probe.report.facts)) {
    probe.standing_changes.push(probe.arena, {"CUDA_CACHE_DISABLE", "1"});
  }
  TRY_LET(worker, describe_devices(probe));
  if (worker == nullptr || depth == Depth::kQuery) return {};
  List<Step> steps = doctor_steps(probe, routes_to_try(probe.report));
  if (depth == Depth::kFull) steps.push(probe.arena, profile_step(probe));
  return run_on_devices(probe, worker, steps);
}

Status list_without_cuda(Probe& probe) {
  Report& report = probe.report;
  report.facts.libcuda = find_library(probe.arena, probe.settings.root, kDriverSoname);
  report.devices = visible_gpus(probe.arena, report.facts);
  return probe.keep_selected_devices();
}

// Without a context, only NVML knows it.
void learn_free_memory(Report& report) {
  for (Device& device : report.devices) {
    const auto learn = [&](const Device& known) {
      if (!device.free_memory_bytes && !known.uuid.empty() && known.uuid == device.uuid) {
        device.free_memory_bytes = known.free_memory_bytes;
      }
    };
    for (const GpuState& state : report.facts.gpu_states) {
      learn(state.device);
      for (const Device& instance : state.mig_instances) learn(instance);
    }
  }
}

}  // namespace

void read_setup(Probe& probe) {
  Facts& facts = probe.report.facts;
  facts.environment = read_environment(probe.arena, probe.settings.root);
  facts.installation = read_installation(probe.arena, probe.settings.root, *facts.environment);
}

void list_after_failure(Probe& probe) {
  for (const Device& gpu : reachable_gpus(probe.arena, probe.report.facts)) {
    if (probe.settings.selector.matches(gpu)) probe.report.devices.push(probe.arena, gpu);
  }
}

List<Step> doctor_steps(Probe& probe, cudaprobe_route routes) {
  return vector_add_steps(probe.arena, routes, kDefaultVectorElements);
}

Status observe_doctor(Probe& probe) {
  Report& report = probe.report;
  const bool is_passive = report.depth == Depth::kPassive;
  if (is_passive) TRY(probe.settings.selector.check_no_ordinals());
  read_setup(probe);
  TRY_LET(machine_worker, begin_reading_gpus(probe));
  if (!is_passive) TRY(use_cuda(probe));
  TRY(read_machine_state(probe, machine_worker));
  if (is_passive) return list_without_cuda(probe);
  if (!report.facts.cuda_device_count) list_after_failure(probe);
  learn_free_memory(report);
  return {};
}

Status observe_environment(Probe& probe) {
  Facts& facts = probe.report.facts;
  facts.environment = read_environment(probe.arena, probe.settings.root);
  if (facts.environment->find(kVisibleDevices) == nullptr || facts.driver_version.empty())
    return {};
  // The mask is judged against the module's list of GPUs, which can block, so a worker reads it.
  TRY_LET(worker, probe.start_worker());
  worker->queue({.stage = Stage::kKernelState, .root = probe.settings.root});
  TRY(probe.workers.wait());
  for (const Answer& answer : worker->take_answers()) facts.kernel_gpus = answer.kernel_gpus;
  facts.machine = read_machine({probe.arena, probe.settings.root});
  return {};
}

Status investigate_failure(Probe& probe) {
  read_setup(probe);
  Worker* machine_worker = nullptr;
  if (probe.workers.time_left() > Duration::zero()) {
    TRY_LET(started, begin_reading_gpus(probe));
    machine_worker = started;
  }
  return read_machine_state(probe, machine_worker);
}

}  // namespace cudaprobe
