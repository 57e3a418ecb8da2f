// What the headline and the text of a comparison share.
#pragma once

#include "lib/model/comparison.h"

namespace cudaprobe {

// "a, b and 4 more", or "997 reports" for a majority.
std::string_view labels_of(Arena& arena, const Comparison& comparison, const List<size_t>& reports);

// The first few in which they stand apart.
std::string_view fields_of(Arena& arena, const Comparison& comparison, const Outliers& outliers);

// "unusable (driver.hang)"
std::string_view verdict_text(Arena& arena, const ReportOutline& report);

}  // namespace cudaprobe
