#include "lib/probe/list.h"

#include <array>

#include "lib/nvidia/nvml.h"
#include "lib/probe/reading.h"

namespace cudaprobe {
namespace {

bool is_same_gpu(const Device& left, const Device& right) {
  if (!left.uuid.empty() && !right.uuid.empty()) return left.uuid == right.uuid;
  return !left.pci_address.empty() && left.pci_address == right.pci_address;
}

void merge(Probe& probe, const Device& described) {
  for (Device& device : probe.seen.devices) {
    if (is_same_gpu(device, described)) return device.learn(described);
  }
  probe.seen.devices.push(probe.arena, described);
}

Status ask_nvml(Probe& probe, Worker* worker) {
  Observation& seen = probe.seen;
  probe.subject.nvml = probe.system->nvml;
  if (!probe.subject.nvml) {
    probe.record_missing_library(Stage::kNvmlInit, kNvmlSoname);
    return {};
  }
  const std::array<Step, 1> preparation = {
      {{.stage = Stage::kNvmlInit, .library = probe.subject.nvml->path}}};
  TRY_LET(started, probe.ask(*worker, preparation));
  const int32_t count = started.device_count.value_or(0);

  // Both lists are in PCI order, but in a container NVML may see fewer GPUs.
  const bool lists_agree = static_cast<size_t>(count) == seen.devices.size();
  List<Step> steps;
  for (int32_t index = 0; index < count; ++index) {
    steps.push(probe.arena, {.stage = Stage::kNvmlDevice, .index = index});
  }
  return probe.ask_in_turn(worker, preparation, steps, [&](const Step& step, Answer& answer) {
    for (const Device& device : std::exchange(answer.devices, {})) merge(probe, device);
    if (lists_agree) answer.check.device = static_cast<size_t>(step.index);
  });
}

}  // namespace

Status list_devices(Probe& probe, bool details) {
  TRY(probe.settings.selector.check_no_ordinals());
  TRY_LET(worker, probe.start_worker());
  TRY(read_system(probe, worker));
  if (!probe.system) return {};
  const std::array<Step, 1> steps = {{{.stage = Stage::kKernelList, .root = probe.root()}}};
  TRY_LET(listed, probe.ask(*worker, steps));
  if (!listed.check.passed()) return {};
  probe.seen.devices = listed.devices;

  // WSL2 and Jetson have no such files, and the files know nothing of MIG instances.
  const List<Device>& devices = listed.devices;
  if (details || devices.empty() ||
      devices.find([](const Device& device) { return device.uuid.empty(); }) != nullptr ||
      !probe.settings.selector.unmatched_terms(probe.arena, devices).empty()) {
    TRY(ask_nvml(probe, worker));
  }
  if (probe.seen.devices.empty()) TRY(read_files(probe, {.stage = Stage::kReadMachine}));
  return probe.keep_selected_devices();
}

}  // namespace cudaprobe
