#include "lib/diagnosis/program/visible_gpus.h"

#include "lib/base/strings.h"

namespace cudaprobe {

bool has_mixed_models(const List<Device>& gpus) {
  return gpus.find([&](const Device& gpu) { return gpu.name != gpus[0].name; }) != nullptr;
}

std::optional<MaskTargets> mask_targets(Arena& arena, const Facts& facts) {
  const List<Device> gpus = reachable_gpus(arena, facts);
  if (gpus.empty()) return std::nullopt;
  MaskTargets targets{.gpu_count = gpus.size()};
  for (const Device& gpu : gpus) targets.uuids.push(arena, gpu.uuid);
  if (facts.gpu_states.empty()) return targets;
  targets.mig_uuids.emplace();
  for (const GpuState& state : facts.gpu_states) {
    for (const Device& instance : state.mig_instances)
      targets.mig_uuids->push(arena, instance.uuid);
  }
  return targets;
}

List<Device> visible_gpus(Arena& arena, const Facts& facts) {
  const List<Device> gpus = reachable_gpus(arena, facts);
  if (!facts.environment) return gpus;
  const std::string_view value = facts.environment->value_of(kVisibleDevices);
  const bool is_in_pci_order =
      !has_mixed_models(gpus) || facts.environment->value_of(kDeviceOrder) == "PCI_BUS_ID";
  if (gpus.empty() || (!is_in_pci_order && !starts_with(value, "GPU-"))) return gpus;
  const Mask mask = read_mask(arena, value, mask_targets(arena, facts));
  List<Device> visible;
  for (size_t i = 0; i < mask.visible_count(); ++i) {
    if (const auto gpu = mask.entries[i].gpu) visible.push(arena, gpus[*gpu]);
  }
  return visible.empty() ? gpus : visible;
}

}  // namespace cudaprobe
