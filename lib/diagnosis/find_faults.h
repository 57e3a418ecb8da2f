#pragma once

#include "lib/diagnosis/rule_set.h"

namespace cudaprobe {

// Applies the rules, but for those about trials.
List<Finding> find_faults(Arena& arena, const Digest& digest, const RuleSet& rules);

// Keeps the order among equals.
List<Finding> gravest_first(Arena& arena, const List<Finding>& findings);

}  // namespace cudaprobe
