// What the entry points of all probes share.
#pragma once

#include "cudaprobe.h"
#include "lib/base/callback.h"
#include "lib/diagnosis/rule_set.h"
#include "lib/probe/probe.h"

struct cudaprobe_cancel {
  mutable cudaprobe::CancelToken token;
};

namespace cudaprobe {

// NULL gives the defaults. The default timeout leaves room for `planned` work besides.
Result<ProbeSettings> read_settings(Arena& arena, const cudaprobe_options* given,
                                    Duration planned = {});

// What one kind of probe brings into a program.
struct ProbeParts {
  ProbeKind kind;
  const RuleSet& rules = kBasicRules;
  ExtraSteps extra_steps = nullptr;
  Duration planned{};
};

// Checks the common options, lets `observe` fill the observation, and hands the caller its report.
cudaprobe_status run_probe(const cudaprobe_options* options, const ProbeParts& parts,
                           cudaprobe_report** report, cudaprobe_error* error,
                           Callback<Status(Probe&)> observe);

// Puts them into the request. Refuses bits that name no route.
Status require_routes(Probe& probe, cudaprobe_route routes);

}  // namespace cudaprobe
