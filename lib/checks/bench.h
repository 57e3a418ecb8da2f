// What the health checks share. Each works in the entered context, records its figures and any
// wrong result in `check`, and returns any other failure.
#pragma once

#include <string_view>

#include "lib/base/callback.h"
#include "lib/checks/progress.h"
#include "lib/gpu/context.h"
#include "lib/gpu/memory_pattern.h"
#include "lib/model/check.h"
#include "lib/os/clock.h"

namespace cudaprobe {

struct Bench {
  Arena& arena;
  const Context& context;
  Duration duration;  // go on for at least this long
  Progress progress;
  Check& check;

  // Runs `pass` `at_least` times, and on until the duration is over. A wrong result stops it.
  Status repeat(int at_least, Callback<Status()> pass) const;

  // Repeats `prepare`, `work` and `verify`, and records `amount` over the GPU's time for `work`:
  // the best of the last few passes, since the first ones warm up and any one may be disturbed.
  Status measure_rate(std::string_view name, double amount, Callback<Status()> prepare,
                      Callback<Status()> work, Callback<Status()> verify) const;

  // Replaces what an earlier pass measured.
  void measure(std::string_view name, double value) const;
  void record_wrong(Pieces detail) const;
  // Waits for the kernels' checks, and records what they found.
  Status record_faults(const PatternKernels& kernels) const;
};

}  // namespace cudaprobe
