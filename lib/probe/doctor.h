// The probes that look for causes.
#pragma once

#include "lib/probe/probe.h"

namespace cudaprobe {

// Gathers every fact, and goes as far with CUDA as the report's depth says.
Status observe_doctor(Probe& probe);

// Reads the environment, and loads no library.
Status observe_environment(Probe& probe);

// Gathers what the rules need to name the cause, for a probe that set out to do something else.
Status investigate_failure(Probe& probe);

// Reads the environment and the installed libraries, as the rules need them.
void read_setup(Probe& probe);

// Lists the GPUs after CUDA has failed to, so that the report still says which it is about.
void list_after_failure(Probe& probe);

// What the doctor runs in each GPU's context, to prove these routes.
List<Step> doctor_steps(Probe& probe, cudaprobe_route routes);

}  // namespace cudaprobe
