#include "lib/saved/compare/compare.h"

namespace cudaprobe {

Comparison compare(Arena& arena, std::span<const ComparedReport> reports) {
  Comparison comparison;
  List<Group> groups;
  for (size_t i = 0; i < reports.size(); ++i) {
    comparison.labels.push(arena, arena.copy(reports[i].label));
    const std::string_view verdict = name_of(reports[i].conclusion->verdict);
    if (std::ranges::count(groups, verdict, &Group::value) == 0) groups.push(arena, {verdict});
    if (!arena.status()) return {};
    std::ranges::find(groups, verdict, &Group::value)->reports.push(arena, i);
  }
  std::ranges::sort(groups, [](const Group& left, const Group& right) {
    return left.reports.size() > right.reports.size();
  });
  if (groups.size() > 1) comparison.differences.push(arena, {"verdict", "", groups});
  if (groups.size() == 2 && reports.size() > 2 && groups[1].reports.size() == 1)
    comparison.odd = groups[1].reports[0];
  return comparison;
}

}  // namespace cudaprobe
