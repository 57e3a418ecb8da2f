// Reports in Prometheus's text format. No metric or label is ever removed or renamed.
#pragma once

#include "lib/base/text.h"
#include "lib/model/conclusion.h"

namespace cudaprobe {

void write_prometheus(Arena& arena, const Conclusion& report, Text& out);

}  // namespace cudaprobe
