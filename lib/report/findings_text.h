#pragma once

#include "lib/base/text.h"
#include "lib/model/conclusion.h"

namespace cudaprobe {

// Each finding after a blank line: its id, summary, evidence and fix.
void write_findings(Arena& arena, const Conclusion& report, Text& out);

}  // namespace cudaprobe
