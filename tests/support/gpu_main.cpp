// The main function of tests that need a real GPU.
#include <csignal>
#include <cstdio>

#include "tests/support/build_config.h"
#include "tests/support/driver.h"
#include "tests/support/skip.h"

namespace {

// Asks neither CUDA nor the library, so that a fault in either fails the suite and cannot skip it.
bool has_gpu() {
  using test::exists;
  return (exists("/proc/driver/nvidia/version") && exists("/dev/nvidiactl")) ||
         exists("/usr/lib/wsl/lib/libcuda.so.1") || exists("/etc/nv_tegra_release");
}

}  // namespace

test::AnyGpu::AnyGpu() = default;

int main(int argc, char** argv) {
  // nohup and background jobs pass ignored signals down, to the programs under test too.
  for (const int ignored : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE}) signal(ignored, SIG_DFL);
  using test::Skips;
  if (has_gpu()) return test::run_cases(argc, argv, REQUIRE_GPU ? Skips::kFail : Skips::kAllowed);
  std::puts("This machine has no NVIDIA GPU.");
  return REQUIRE_GPU ? 1 : test::kSkipped;
}
