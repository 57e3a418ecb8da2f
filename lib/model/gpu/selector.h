// Which GPUs the caller means.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/list.h"
#include "lib/base/result.h"
#include "lib/model/gpu/device.h"

namespace cudaprobe {

// One entry between commas. Exactly one of its three forms is set.
struct SelectorTerm {
  std::string_view text;
  std::optional<int32_t> ordinal;
  std::string_view uuid_prefix;
  std::string_view pci_address;

  bool matches(const Device& device) const;
};

// No terms selects every device.
struct Selector {
  List<SelectorTerm> terms;

  bool matches(const Device& device) const;
  // Whether the GPU with this ordinal could match, before anything else about it is known.
  bool may_match(int32_t ordinal) const;
  List<std::string_view> unmatched_terms(Arena& arena, const List<Device>& devices) const;
  // For a probe that does not start CUDA.
  Status check_no_ordinals() const;
  // Refuses a UUID prefix that several devices share.
  Status check_unambiguous(const List<Device>& devices) const;
};

constexpr size_t kMaxSelectorBytes = size_t{64} << 10;

// Null gives the selector of every device.
Result<Selector> parse_selector(Arena& arena, const char* text);

}  // namespace cudaprobe
