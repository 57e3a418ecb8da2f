#pragma once

#include <span>

#include "lib/model/comparison.h"
#include "lib/model/conclusion.h"

namespace cudaprobe {

struct ComparedReport {
  std::string_view label;
  const Observation* observation = nullptr;
  const Conclusion* conclusion = nullptr;
};

// The result lives in the arena, and can be trusted only if that has not run out.
Comparison compare(Arena& arena, std::span<const ComparedReport> reports);

}  // namespace cudaprobe
