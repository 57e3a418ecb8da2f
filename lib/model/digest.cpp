#include "lib/model/digest.h"

namespace cudaprobe {
namespace {

bool has_open_node(const Facts& facts, const Device& device) {
  const KernelGpu* gpu = facts.kernel_gpus.find(
      [&](const KernelGpu& each) { return each.device.pci_address == device.pci_address; });
  if (!facts.machine || gpu == nullptr || !gpu->minor) return true;
  const Nodes& nodes = facts.machine->nodes;
  if (nodes.gpus.empty()) return nodes.can_be_created();
  return nodes.gpus.find([gpu](const Node& node) {
    return node.can_open() && node.gpu_minor() == gpu->minor;
  }) != nullptr;
}

// NVML does not say which GPU it failed to reach. Both lists are in PCI order, so where they are
// equally long, the module's does.
List<GpuState> first_states(Arena& arena, const Observation& observation) {
  List<GpuState> states;
  if (!observation.nvml_readings.empty()) states.push_all(arena, observation.nvml_readings[0].gpus);
  if (states.size() != observation.kernel_gpus.size()) return states;
  for (size_t i = 0; i < states.size(); ++i) {
    if (states[i].nvml_error != 0) states[i].device = observation.kernel_gpus[i].device;
  }
  return states;
}

}  // namespace

Facts facts_of(Arena& arena, const Observation& observation, const Subject& subject) {
  const List<GpuState> states = first_states(arena, observation);
  return {subject,
          observation.driver_version,
          observation.cuda_driver_version,
          observation.cuda_runtime_version,
          observation.cuda_device_count,
          observation.machine,
          observation.kernel_gpus,
          states,
          states};
}

const GpuState* find_state(const List<GpuState>& states, const Device& device) {
  return states.find([&device](const GpuState& state) {
    return !device.pci_address.empty() && state.device.pci_address == device.pci_address;
  });
}

List<Device> reachable_gpus(Arena& arena, const Facts& facts) {
  List<Device> gpus;
  const auto consider = [&](const Device& device) {
    if (has_open_node(facts, device)) gpus.push(arena, device);
  };
  for (const GpuState& state : facts.gpu_states) {
    if (state.nvml_error == 0) consider(state.device);
  }
  if (!facts.gpu_states.empty()) return gpus;
  for (const KernelGpu& gpu : facts.kernel_gpus) {
    if (!gpu.excluded && !gpu.off_the_bus) consider(gpu.device);
  }
  return gpus;
}

}  // namespace cudaprobe
