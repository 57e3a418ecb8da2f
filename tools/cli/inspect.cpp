#include "tools/cli/probing.h"

namespace cudaprobe::cli {
namespace {

constexpr Option kOptions[] = {
    {.name = "--arch",
     .value_name = "ARCH",
     .help = "ask about GPUs such as sm_80, in place of this machine's",
     .is_list = true},
    {"--driver", "VERSION", "ask about this driver, such as 535, or one for a CUDA such as 12.2"},
    kFailOnOption,
};

constexpr Example kExamples[] = {
    {"Will this program start and run here?", "inspect ./app"},
    {"Gate a release on a machine without a GPU",
     "inspect dist --arch sm_80,sm_90 --driver 535 --fail-on warning"},
};

int run(const Arguments& arguments) {
  const std::optional<Probing> probing = Probing::from(arguments);
  if (!probing || probing->would_replace(arguments.operands())) return kExitCannotRun;
  const cudaprobe_inspect_options options = {
      .size = sizeof options,
      .path_count = static_cast<uint32_t>(arguments.operands().size()),
      .paths = arguments.operands().data(),
      .architectures = arguments.value("--arch"),
      .driver = arguments.value("--driver")};
  return probing->finish(probing->run(cudaprobe_probe_inspect, &options));
}

}  // namespace

constexpr Command kInspectCommand = {"inspect",
                                     "Say whether binaries will load and run, without running them",
                                     kOptions,
                                     kProbeOptions,
                                     kExamples,
                                     run,
                                     Operands::kAnywhere,
                                     "PATH..."};

}  // namespace cudaprobe::cli
