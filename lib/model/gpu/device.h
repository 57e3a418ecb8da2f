// One GPU, or one MIG instance. An empty text or an absent number is unknown.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/list.h"
#include "lib/model/fields.h"
#include "lib/model/gpu/attributes.h"
#include "lib/model/names.h"

namespace cudaprobe {

// What may follow "GPU-" or "MIG-".
constexpr std::string_view kUuidLetters = "0123456789abcdefABCDEF-";

struct Device {
  std::string_view uuid;
  std::string_view pci_address;  // as sysfs spells it
  std::string_view name;
  std::optional<int32_t> ordinal;
  std::optional<Capability> capability;
  std::optional<int64_t> total_memory_bytes;
  std::optional<int64_t> free_memory_bytes;
  List<Attribute> attributes;

  FIELDS(IDENTITY(uuid), VERBATIM(pci_address), VERBATIM(name), FIELD(ordinal), FIELD(capability),
         FIELD(total_memory_bytes), NOISE(free_memory_bytes), FIELD(attributes))

  // Takes over whatever the other description of this GPU knows.
  void learn(const Device& other);

  bool is_mig() const;
  std::optional<int32_t> attribute(AttributeId id) const;
  bool has(AttributeId flag) const { return attribute(flag).value_or(0) != 0; }
  std::optional<int32_t> cores_per_multiprocessor() const;
  std::optional<int64_t> cores() const;
  std::string_view architecture_name() const;
};

// The most lasting selector that names the device.
std::string_view device_id(Arena& arena, const Device& device);

// How prose names it: "GPU 0", or by its id where CUDA has not numbered it.
std::string_view device_label(Arena& arena, const Device& device);

struct KeyedValue {
  std::string_view key;
  int64_t value = 0;
};

// The attributes as users see them: the driver's, then the derived ones.
List<KeyedValue> keyed_attributes(Arena& arena, const Device& device);

// "0000:3b:00.0" from any usual spelling: either case, a domain of any width or none, and the
// function optional.
std::optional<std::string_view> normal_pci_address(Arena& arena, std::string_view text);

}  // namespace cudaprobe
