#pragma once

#include "lib/base/text.h"
#include "lib/model/conclusion.h"

namespace cudaprobe {

// For each GPU, every figure as a bar against its limit.
void write_health_figures(Arena& arena, const Conclusion& report, Text& out);

}  // namespace cudaprobe
