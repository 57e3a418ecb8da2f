#pragma once

#include "lib/diagnosis/rule_set.h"

namespace cudaprobe {

// Applies the rules, but for those about trials. `digest` may be that of a trial: what is ruled out
// is always said of `actual`, the process as it is.
List<Finding> find_faults(Arena& arena, const Digest& digest, const RuleSet& rules,
                          const Digest& actual);

// Keeps the order among equals.
List<Finding> gravest_first(Arena& arena, const List<Finding>& findings);

}  // namespace cudaprobe
