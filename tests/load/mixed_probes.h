// Every kind of probe, and the ways in which one ends, on one simulated machine.
#pragma once

#include <span>

#include "tests/support/report.h"

namespace test {

// GPU 0 is sound. On GPU 1 the driver crashes. GPU 2 adds wrongly, and another process uses it.
class MixedMachine : public Machine {
 public:
  MixedMachine();

 private:
  ScopedEnv no_call_log_{{"FAKE_LOG"}};
};

struct ProbeKind {
  const char* name;
  const char* devices;
  Report (*probe)(cudaprobe_options options);
  const char* ending;  // as ending_of puts it

  Report run(const MixedMachine& machine, const cudaprobe_cancel* cancel = nullptr) const;
};

// The first is a plain list.
std::span<const ProbeKind> probe_kinds();

// The verdict and its cause, such as "unusable driver.crash", or the status of a failed call.
std::string ending_of(const Report& report);

}  // namespace test
