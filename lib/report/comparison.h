#pragma once

#include "lib/base/text.h"
#include "lib/model/comparison.h"

namespace cudaprobe {

std::string_view headline(Arena& arena, const Comparison& comparison);
void write_text(Arena& arena, const Comparison& comparison, Text& out);
void write_json(Arena& arena, const Comparison& comparison, Text& out);

}  // namespace cudaprobe
