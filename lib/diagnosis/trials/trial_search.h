// What trials say of the findings' fixes.
#pragma once

#include "lib/diagnosis/rule_set.h"
#include "lib/diagnosis/trials/trial_log.h"

namespace cudaprobe {

// Confirms or refutes the findings, and adds those that trials brought to light.
void apply_trials(Diagnosis& diagnosis, const RuleSet& rules, TrialLog& log);

}  // namespace cudaprobe
