#pragma once

#include "lib/base/text.h"
#include "lib/model/comparison.h"

namespace cudaprobe {

// One line, which holds the reports' labels as they are.
std::string_view headline(Arena& arena, const Comparison& comparison);

// Of three reports or more, it leaves out what would make it long.
void write_text(Arena& arena, const Comparison& comparison, Text& out);

// docs/compare.schema.json describes it.
void write_json(Arena& arena, const Comparison& comparison, Text& out);

}  // namespace cudaprobe
