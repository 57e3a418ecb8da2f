#include "lib/checks/profile.h"
#include "lib/worker/steps/extra_steps.h"

namespace cudaprobe {

Status run_profile_step(const StepCall& call) {
  return check_profile(call.arena, *call.context, call.step.library, call.answer.check);
}

}  // namespace cudaprobe
