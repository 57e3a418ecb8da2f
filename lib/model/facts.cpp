#include "lib/model/facts.h"

namespace cudaprobe {

namespace {

bool has_open_node(const Facts& facts, const Device& device) {
  const KernelGpu* gpu = facts.kernel_gpus.find(
      [&](const KernelGpu& each) { return each.device.pci_address == device.pci_address; });
  if (!facts.machine || gpu == nullptr || !gpu->minor) return true;
  const Nodes& nodes = facts.machine->nodes;
  if (nodes.gpus.empty()) return nodes.creation_obstacle.empty();
  return nodes.gpus.find([gpu](const Node& node) {
    return node.can_open() && node.gpu_minor() == gpu->minor;
  }) != nullptr;
}

}  // namespace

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

std::string_view cuda_version_text(Arena& arena, std::optional<int32_t> version) {
  if (!version) return "unknown";
  return arena.concat({*version / 1000, '.', *version % 1000 / 10});
}

}  // namespace cudaprobe
