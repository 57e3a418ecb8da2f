#include "lib/report/comparison.h"

#include "lib/base/json.h"
#include "lib/base/strings.h"

namespace cudaprobe {

std::string_view headline(Arena& arena, const Comparison& comparison) {
  return count_of(arena, comparison.differences.size(), "difference");
}

void write_text(Arena& arena, const Comparison& comparison, Text& out) {
  for (const Difference& difference : comparison.differences) {
    out.line({difference.field});
    for (const Group& group : difference.groups) {
      for (const size_t each : group.reports) out.line({"  ", comparison.labels[each], ": ", group.value});
    }
  }
  out.line({headline(arena, comparison)});
}

void write_json(Arena& arena, const Comparison& comparison, Text& out) {
  Json json(out);
  json.begin_object();
  json.key("headline").string(headline(arena, comparison));
  json.end_object();
}

}  // namespace cudaprobe
