// A report as the comparison works on it.
#pragma once

#include <compare>
#include <optional>

#include "lib/saved/compare/compare.h"
#include "lib/saved/saved.h"

namespace cudaprobe::comparing {

// What makes a finding the same one in another report.
struct FindingKey {
  std::string_view id;
  std::optional<uint32_t> gpu;
  auto operator<=>(const FindingKey&) const = default;
};

FindingKey key_of(const Conclusion& conclusion, const Finding& finding);

// Sorted, and each once.
List<FindingKey> finding_keys(Arena& arena, const Conclusion& conclusion);

// It shares only texts with the report, so it may be changed. How often a health check repeats its
// work is noise, so it has the worst run of each check, and one reading of NVML under load.
Saved working_copy(Arena& arena, const ComparedReport& report);

}  // namespace cudaprobe::comparing
