// Reports for programs. Fields may be added, but none is ever removed or changed.
#pragma once

#include "lib/base/text.h"
#include "lib/model/conclusion.h"

namespace cudaprobe {

constexpr int kJsonSchema = 1;

void write_json(Arena& arena, const Conclusion& report, Text& out);

}  // namespace cudaprobe
