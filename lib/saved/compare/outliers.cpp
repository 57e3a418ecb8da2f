#include "lib/saved/compare/outliers.h"

#include <tuple>

#include "lib/base/scratch_arena.h"
#include "lib/saved/compare/classes.h"

namespace cudaprobe::comparing {
namespace {

// A lower number weighs more.
DifferenceKind tier_of(const Difference& difference) {
  return std::min(difference.kind, DifferenceKind::kDecisive);
}

bool has_majority(const Difference& difference) {
  size_t total = 0;
  for (const Group& group : difference.groups) total += group.reports.size();
  return 2 * difference.groups[0].reports.size() > total;
}

}  // namespace

void find_outliers(Arena& arena, Comparison& comparison) {
  const List<Difference>& differences = comparison.differences;
  ScratchArena scratch(arena);
  const std::span<Indices> apart_in = scratch.make_array<Indices>(comparison.reports.size());
  if (apart_in.empty()) return;
  for (const Difference& difference : differences) {
    for (size_t i = 1; i < difference.groups.size() && (i > 1 || has_majority(difference)); ++i) {
      for (const size_t report : difference.groups[i].reports)
        apart_in[report].push(scratch, differences.index_of(difference));
    }
  }
  const auto order = [&](size_t left, size_t right) {
    return order_of(apart_in[left], apart_in[right]);
  };
  for (const Indices& alike : classes_of(scratch, apart_in.size(), order)) {
    const Indices& own = apart_in[alike[0]];
    if (own.empty()) continue;
    if (tier_of(differences[own[0]]) != tier_of(differences[0])) {
      comparison.lesser_outlier_count += alike.size();
      continue;
    }
    Outliers outliers;
    outliers.reports.push_all(arena, alike);
    outliers.differences.push_all(arena, own);
    comparison.outliers.push(arena, outliers);
  }
  if (!arena.status()) return;
  std::ranges::sort(comparison.outliers, {}, [](const Outliers& each) {
    return std::tuple(each.reports.size(), each.reports[0]);
  });
}

}  // namespace cudaprobe::comparing
