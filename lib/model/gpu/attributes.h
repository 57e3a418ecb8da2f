// The driver's device attributes, and what follows from a compute capability.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/list.h"
#include "lib/model/fields.h"

namespace cudaprobe {

inline constexpr std::string_view kAttributeKeys[] = {
#include "lib/model/gpu/attribute_keys.inc"
};

// One of the driver's attributes, written as its key. A misspelt key does not compile.
class AttributeId {
 public:
  consteval AttributeId(const char* key) {  // NOLINT(google-explicit-constructor)
    while (kAttributeKeys[number_ - 1] != key) ++number_;
  }
  constexpr int32_t number() const { return number_; }

 private:
  int32_t number_ = 1;
};

struct Attribute {
  int32_t number = 0;
  int32_t value = 0;
  FIELDS(FIELD(number), FIELD(value))
};

// Its key, or for one that is newer than this release, its number.
std::string_view attribute_key(Arena& arena, int32_t number);
std::optional<int32_t> attribute_number(std::string_view key);

// Values of the "compute_mode" attribute.
constexpr int32_t kComputeModeDefault = 0;
constexpr int32_t kComputeModeProhibited = 2;
constexpr int32_t kComputeModeExclusiveProcess = 3;

struct Capability {
  int32_t major = 0;
  int32_t minor = 0;
  FIELDS(FIELD(major), FIELD(minor))
  auto operator<=>(const Capability&) const = default;
};

struct Architecture {
  Capability capability;
  std::string_view name;
  int32_t cores_per_multiprocessor;
};

// Null for a capability that this release does not know: its neighbours say nothing about it.
const Architecture* find_architecture(std::optional<Capability> capability);

}  // namespace cudaprobe
