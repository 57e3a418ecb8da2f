// The stages that only some probes have. Each function is in a file of its own, which a program
// links only with that probe.
#pragma once

#include "lib/worker/steps/step_runner.h"

namespace cudaprobe {

Status run_matrix_step(const StepCall& call);
Status run_health_step(const StepCall& call);  // the matrix multiply too
Status run_profile_step(const StepCall& call);

}  // namespace cudaprobe
