// Matches the children of one part across reports, by their keys.
#pragma once

#include <span>

#include "lib/base/callback.h"
#include "lib/saved/compare/part.h"

namespace cudaprobe::comparing {

struct ReportPart {
  size_t report = 0;
  Part part;
};

using AddChildren = Callback<void(Arena&, const ReportPart& owner, List<Part>& children)>;

// Never given no parts. They are in the order of their owners. Where one list has several items
// with a key, `repeat` counts those that came before.
using VisitMatch = Callback<void(std::span<const ReportPart> parts, size_t repeat)>;

void match_children(Arena& arena, std::span<const ReportPart> owners, AddChildren add_children,
                    VisitMatch visit);

}  // namespace cudaprobe::comparing
