#pragma once

#include "lib/base/text.h"
#include "lib/model/conclusion.h"

namespace cudaprobe {

// What follows the findings: the driver, and a line for each GPU.
void write_doctor_inventory(Arena& arena, const Conclusion& report, Text& out);

// The known variables that are set.
void write_variables(Arena& arena, const Conclusion& report, Text& out);

}  // namespace cudaprobe
