#include "lib/checks/profile.h"
#include "lib/profile/find_cupti.h"
#include "lib/worker/steps/extra_steps.h"

namespace cudaprobe {

Status run_profile_step(const StepCall& call) {
  if (call.step.stage == Stage::kFindCupti) {
    call.answer.cupti = find_cupti(host_for(call), call.step.read.cuda_driver_version);
    return {};
  }
  return check_profile(call.arena, *call.context, call.step.library, call.answer.check);
}

}  // namespace cudaprobe
