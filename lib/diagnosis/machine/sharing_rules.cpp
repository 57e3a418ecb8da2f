// What joins GPUs or divides them: the NVLink fabric, MIG and MPS.
#include "lib/base/strings.h"
#include "lib/diagnosis/machine/machine_rules.h"

namespace cudaprobe {
namespace {

bool is_empty_mig(const GpuState& state) {
  return state.mig_enabled && state.mig_instances.empty();
}

Draft report_empty_mig(Diagnosis& diagnosis, Pieces summary = {}) {
  Draft draft = diagnosis.add("mig.no-instances", summary);
  for (const GpuState& state : diagnosis.facts().gpu_states) {
    if (!is_empty_mig(state)) continue;
    draft.evidence({"MIG is on for ", state.device.pci_address, ", and NVML lists no instance"});
  }
  return draft;
}

void check_mig(Diagnosis& diagnosis) {
  const List<GpuState>& states = diagnosis.facts().gpu_states;
  if (std::ranges::none_of(states, is_empty_mig)) return;
  const auto is_no_use = [](const GpuState& state) {
    return is_empty_mig(state) || state.nvml_error != 0;
  };
  if (diagnosis.cuda_started() && diagnosis.facts().cuda_device_count != 0) {
    report_empty_mig(diagnosis).severity(Severity::kInfo);
  } else if (std::ranges::all_of(states, is_no_use)) {
    report_empty_mig(diagnosis);
  }
}

void add_switch_evidence(Diagnosis& diagnosis, const Machine& machine, Draft& draft) {
  if (const size_t count = machine.bus.nvswitch_count; count > 0) {
    draft.evidence({"the PCI bus has ", count_of(diagnosis.arena, count, "NVSwitch chip")});
  }
}

void check_fabric(Diagnosis& diagnosis, const Machine& machine) {
  const GpuState* stuck = diagnosis.facts().gpu_states.find([](const GpuState& state) {
    return state.fabric == FabricState::kWaiting || state.fabric == FabricState::kFailed;
  });
  // Without the code, only switches prove that the GPUs have a fabric to wait for.
  const bool matters = diagnosis.start_returned(cuda_code::kSystemNotReady) ||
                       (!diagnosis.cuda_started() && machine.bus.nvswitch_count > 0);
  if (stuck == nullptr || !matters) return;
  Draft draft = diagnosis.add("fabric.not-ready");
  draft.explains_code(cuda_code::kSystemNotReady);
  draft.evidence({"NVML says that ", stuck->device.pci_address,
                  stuck->fabric == FabricState::kFailed ? " failed to join the fabric"
                                                        : " is still waiting to join the fabric"});
  add_switch_evidence(diagnosis, machine, draft);
}

void suspect_fabric(Diagnosis& diagnosis, const Machine& machine) {
  const Facts& facts = diagnosis.facts();
  const auto is_ready = [](const GpuState& state) { return state.fabric == FabricState::kReady; };
  if (!facts.gpu_states.empty() && std::ranges::all_of(facts.gpu_states, is_ready)) return;
  // A virtual machine can have such a GPU while the switches stay with its host.
  const KernelGpu* module =
      facts.kernel_gpus.find([](const KernelGpu& gpu) { return contains(gpu.device.name, "SXM"); });
  if (machine.bus.nvswitch_count == 0 && module == nullptr) return;
  Draft draft =
      diagnosis.add("fabric.not-ready", {"The NVLink fabric is likely not ready, for want "
                                         "of a running fabric manager"});
  draft.explains_code(cuda_code::kSystemNotReady);
  add_switch_evidence(diagnosis, machine, draft);
  if (module != nullptr)
    draft.evidence({module->device.name, " is made for boards with NVSwitches"});
}

void suspect_mps(Diagnosis& diagnosis, const MpsPipes& pipes, const Check& check) {
  const bool is_full = check.cuda_returned(cuda_code::kMpsMaxClientsReached) ||
                       check.cuda_returned(cuda_code::kMpsMaxConnectionsReached);
  const bool is_failing = check.cuda_returned(cuda_code::kMpsRpcFailure) ||
                          check.cuda_returned(cuda_code::kMpsServerNotReady);
  if (!is_full && !is_failing && !check.cuda_returned(cuda_code::kMpsConnectionFailed)) return;
  Draft draft = diagnosis.add(is_full      ? FindingId("mps.full")
                              : is_failing ? FindingId("mps.server-failing")
                                           : FindingId("mps.unreachable"),
                              {}, check.device);
  draft.explains_code(check.code);
  const std::string_view folder = quoted(diagnosis.arena, pipes.folder);
  if (const std::optional<Node>& closed = pipes.closed) {
    const std::string_view path = quoted(diagnosis.arena, closed->path);
    draft.evidence({"the daemon's socket is in ", folder, ", and ", path, " has mode ",
                    ZeroPadded{closed->mode, 4, 8}, " and owner ", closed->owner});
    draft.fix({"Open ", path, " to this user."});
  } else {
    draft.evidence({folder, pipes.has_control ? " has" : " lacks", " the daemon's control socket"});
  }
}

}  // namespace

void diagnose_sharing(Diagnosis& diagnosis, const Machine& machine) {
  check_fabric(diagnosis, machine);
  check_mig(diagnosis);
}

void suspect_sharing(Diagnosis& diagnosis, const Machine& machine, const Check& check) {
  if (machine.mps) suspect_mps(diagnosis, *machine.mps, check);
  if (check.cuda_returned(cuda_code::kSystemNotReady)) suspect_fabric(diagnosis, machine);
  const bool finds_nothing =
      check.cuda_returned(cuda_code::kNotInitialized) || check.cuda_returned(cuda_code::kNoDevice);
  if (&check == diagnosis.failed_start() && finds_nothing &&
      std::ranges::any_of(diagnosis.facts().gpu_states, is_empty_mig)) {
    report_empty_mig(diagnosis,
                     {"CUDA likely fails on a GPU that is in MIG mode with no instance"});
  }
}

}  // namespace cudaprobe
