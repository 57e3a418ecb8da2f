#include "lib/probe/compilations.h"

#include <algorithm>

#include "lib/probe/device_query.h"
#include "lib/probe/reading.h"

namespace cudaprobe {

Result<List<Compiled>> compile_for_steps(Probe& probe, std::span<const Step> steps,
                                         std::span<Worker* const> meanwhile) {
  List<Compiled> results;
  if (meanwhile.empty() || std::ranges::count(steps, Route::kNvrtc, &Step::route) == 0)
    return results;
  const Observation& seen = probe.seen;
  for (Worker* worker : meanwhile) worker->in_background = true;
  TRY_LET(compiler, probe.start_worker());
  TRY_LET(found, read_files(probe, {.stage = Stage::kFindNvrtc}));
  const List<NvrtcCopy>& copies = found.nvrtc;
  if (!found.check.passed()) compiler->dismiss();  // so no NVRTC is said to be missing
  // Half the time is left for the other routes, should the compiler hang.
  const Instant until = now() + probe.workers.time_left() / (probe.workers.in_process() ? 1 : 2);
  for (size_t device = 0; device < seen.devices.size(); ++device) {
    if (!was_described(seen, device)) continue;
    const Capability capability = seen.devices[device].capability.value_or(Capability());
    for (Step step : steps) {
      if (step.route != Route::kNvrtc) continue;
      const Compiled* same = results.find([&](const Compiled& each) {
        return each.step.stage == step.stage && seen.devices[each.device].capability == capability;
      });
      Answer answer;
      if (same != nullptr) {
        answer = same->answer;
      } else {
        compiler->queue(
            {.stage = Stage::kCompile,
             .compile = {step.stage, capability, seen.cuda_driver_version.value_or(0), copies}});
        TRY(probe.workers.wait(until));
        answer = compiler->take_answers().back();
      }
      answer.check.device = device;
      // A compiler that died could not say which copies there are.
      if (answer.check.nvrtc.empty()) answer.check.nvrtc = copies;
      step.device = device;
      step.image = answer.image;
      results.push(probe.arena, {device, answer, step});
    }
  }
  for (Worker* worker : meanwhile) worker->in_background = false;
  compiler->dismiss();
  return results;
}

}  // namespace cudaprobe
