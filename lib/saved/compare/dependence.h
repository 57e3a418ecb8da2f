// Which differences a finding depends on. Two reports swap their values and are judged again: if a
// finding that only one of them has then leaves it, or comes to the other, it depends on those
// values. So this knows nothing of any rule.
#pragma once

#include <span>

#include "lib/saved/compare/line.h"

namespace cudaprobe::comparing {

// Sets the `finding` of such lines. `findings` has each report's keys. The copies end as they
// began.
void find_dependence(Arena& arena, std::span<const ComparedReport> reports, std::span<Saved> copies,
                     std::span<const List<FindingKey>> findings, List<Line>& lines);

}  // namespace cudaprobe::comparing
