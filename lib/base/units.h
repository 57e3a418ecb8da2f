#pragma once

#include <cstdint>

namespace cudaprobe {

constexpr int64_t kMebibyte = int64_t{1} << 20;

}  // namespace cudaprobe
