#include "lib/diagnosis/rule_sets/basic.h"

namespace cudaprobe {
namespace {

constexpr Rule kNvrtcRules[] = {diagnose_nvrtc};
constexpr Rule kVariableRules[] = {diagnose_environment};

}  // namespace

constinit const RuleSet kBasicRules = {.causes = kBasicCauses, .others = kNvrtcRules};
constinit const RuleSet kEnvironmentRules = {.others = kVariableRules};

}  // namespace cudaprobe
