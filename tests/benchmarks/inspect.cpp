// inspect CUDAPROBE LIBRARY: the time and memory that inspecting libcublasLt takes.
#include <sys/resource.h>

#include "tests/benchmarks/measure.h"
#include "tests/support/process.h"

using namespace benchmark;

int main(int argc, char** argv) {
  if (argc != 3) fail("usage: inspect CUDAPROBE LIBRARY");
  if (!test::exists(argv[2]) || test::find_program("cuobjdump").empty()) {
    printf("skipped: this needs cuobjdump and %s\n", argv[2]);
    return 77;
  }
  // The resident size of the first child, which is more than its private memory.
  const Command described = {argv[1], "inspect", "--arch", "sm_90", argv[2]};
  run_ms(described);
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const double resident_mb = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
  printf("peak resident memory %.1f MB, target <= 64: %s\n", resident_mb, judge(resident_mb <= 64));

  std::vector<Command> commands = {{"cuobjdump", "--list-elf", argv[2]}, described};
  const Command here = {argv[1], "inspect", argv[2]};
  if (test::run(here).status == 0) commands.push_back(here);
  const std::vector<double> times = median_run_ms(commands, 5);
  const Figure baseline = {"cuobjdump --list-elf", times[0]};
  print_ratio({"inspect --arch sm_90", times[1]}, baseline, "ms", Goal::kAtMost, 1.0 / 50);
  if (times.size() > 2)
    print_ratio({"inspect, asking the GPU", times[2]}, baseline, "ms", Goal::kAtMost, 1.0 / 50);
}
