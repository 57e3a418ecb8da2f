#include "lib/host/binary/inspect_files.h"
#include "lib/os/clock.h"
#include "lib/worker/steps/extra_steps.h"

namespace cudaprobe {

Status run_inspect_step(const StepCall& call) {
  constexpr Duration kEventInterval = std::chrono::milliseconds(10);
  const ReadRequest& request = call.step.read;
  const Instant end = now() + Duration(call.step.duration_ns);
  Instant next_event = now();
  const auto may_go_on = [&] {
    const Instant time = now();
    if (time < next_event) return time < end;
    next_event = time + kEventInterval;
    const Status told = call.progress();
    return time < end && (told || told.error().status != CUDAPROBE_ERROR_CANCELLED);
  };
  Inspection inspection{.is_about_another_machine = request.is_about_another_machine};
  if (!request.is_about_another_machine) {
    inspection.loader.jit_disabled = request.process.is_switched_on(kDisablePtx);
    inspection.loader.jit_forced = request.process.is_switched_on(kForcePtx);
  }
  if (may_go_on()) TRY(touch_paths(call, request.paths));
  TRY(inspect_files(host_for(call), request.paths, may_go_on, inspection));
  call.answer.inspection = inspection;
  return {};
}

}  // namespace cudaprobe
