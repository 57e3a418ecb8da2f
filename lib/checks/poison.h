#pragma once

#include <cstdint>

namespace cudaprobe {

// Fills an output before a kernel runs, so that a word which is never written fails. As a float it
// is a NaN, and as an integer it is no SM's number.
constexpr uint32_t kPoison = 0xffc0dead;

// Elements after an output, which must stay poisoned.
constexpr uint64_t kGuardElements = 64;

}  // namespace cudaprobe
