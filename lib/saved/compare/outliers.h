#pragma once

#include "lib/model/comparison.h"

namespace cudaprobe::comparing {

// Fills in the outliers, from the differences. A report stands apart where more than half of those
// with a value have one other value.
void find_outliers(Arena& arena, Comparison& comparison);

}  // namespace cudaprobe::comparing
