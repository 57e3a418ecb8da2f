#pragma once

#include "lib/base/text.h"
#include "lib/model/conclusion.h"

namespace cudaprobe {

// The output of NVIDIA's deviceQuery sample 13.0 from its banner on, to the character, because
// scripts search it. Where the sample would guess or stop, a value is "unknown".
void write_device_query(Arena& arena, const Conclusion& report, Text& out);

}  // namespace cudaprobe
