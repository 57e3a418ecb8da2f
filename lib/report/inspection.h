// The parts of a report that are particular to `inspect`.
#pragma once

#include <string_view>

#include "lib/base/json.h"
#include "lib/base/text.h"
#include "lib/model/conclusion.h"

namespace cudaprobe {

std::string_view inspection_headline(Arena& arena, const Conclusion& report);
void write_inspection_text(Arena& arena, const Conclusion& report, Text& out);
// The key "binaries" and its value.
void write_binaries_json(Arena& arena, const Conclusion& report, Json& json);

}  // namespace cudaprobe
