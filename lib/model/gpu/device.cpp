#include "lib/model/gpu/device.h"

#include <algorithm>
#include <iterator>

#include "lib/base/strings.h"

namespace cudaprobe {

void Device::learn(const Device& other) {
  if (!other.uuid.empty()) uuid = other.uuid;
  if (!other.pci_address.empty()) pci_address = other.pci_address;
  if (!other.name.empty()) name = other.name;
  if (other.capability) capability = other.capability;
  if (other.total_memory_bytes) total_memory_bytes = other.total_memory_bytes;
  if (other.free_memory_bytes) free_memory_bytes = other.free_memory_bytes;
  if (!other.attributes.empty()) attributes = other.attributes;
}

bool Device::is_mig() const {
  return starts_with(uuid, "MIG-");
}

std::optional<int32_t> Device::attribute(AttributeId id) const {
  const Attribute* found =
      attributes.find([id](const Attribute& each) { return each.number == id.number(); });
  if (found == nullptr) return std::nullopt;
  return found->value;
}

std::optional<int32_t> Device::cores_per_multiprocessor() const {
  const Architecture* architecture = find_architecture(capability);
  if (architecture == nullptr) return std::nullopt;
  return architecture->cores_per_multiprocessor;
}

std::optional<int64_t> Device::cores() const {
  const std::optional<int32_t> multiprocessors = attribute("multiprocessor_count");
  const std::optional<int32_t> each = cores_per_multiprocessor();
  if (!multiprocessors || !each) return std::nullopt;
  return int64_t{*multiprocessors} * *each;
}

std::string_view Device::architecture_name() const {
  const Architecture* architecture = find_architecture(capability);
  return architecture == nullptr ? "unknown" : architecture->name;
}

std::string_view device_id(Arena& arena, const Device& device) {
  if (!device.uuid.empty()) return device.uuid;
  if (!device.pci_address.empty()) return device.pci_address;
  // One that `inspect` was only told about has no more than a name, such as "sm_90".
  return device.ordinal ? arena.concat({*device.ordinal}) : device.name;
}

std::string_view device_label(Arena& arena, const Device& device) {
  if (device.ordinal) return arena.concat({"GPU ", *device.ordinal});
  if (device.pci_address.empty() && device.uuid.empty()) return device.name;
  return arena.concat({"GPU ", device.pci_address.empty() ? device.uuid : device.pci_address});
}

List<KeyedValue> keyed_attributes(Arena& arena, const Device& device) {
  List<KeyedValue> values;
  for (const Attribute& attribute : device.attributes) {
    values.push(arena, {attribute_key(arena, attribute.number), attribute.value});
  }
  if (const auto cores = device.cores_per_multiprocessor()) {
    values.push(arena, {"cores_per_multiprocessor", *cores});
  }
  if (const auto cores = device.cores()) values.push(arena, {"cores", *cores});
  return values;
}

std::optional<std::string_view> normal_pci_address(Arena& arena, std::string_view text) {
  const bool has_domain = std::count(text.begin(), text.end(), ':') == 2;
  const bool has_function = contains(text, ".");
  const auto domain = parse_integer<uint32_t>(has_domain ? next_field(text, ':') : "0", 16);
  const auto bus = parse_integer<uint8_t>(next_field(text, ':'), 16);
  const auto slot = parse_integer<uint8_t>(next_field(text, '.'), 16);
  const auto function = parse_integer<uint8_t>(has_function ? text : "0", 8);
  if (!domain || !bus || !slot || !function || *function > 7) return std::nullopt;
  return arena.concat({ZeroPadded{*domain, 4, 16}, ':', ZeroPadded{*bus, 2, 16}, ':',
                       ZeroPadded{*slot, 2, 16}, '.', *function});
}

}  // namespace cudaprobe
