// The main function of tests that need no GPU.
#include <unistd.h>

#include <csignal>

#include "tests/support/driver.h"
#include "tests/support/skip.h"

test::AnyGpu::AnyGpu() : fake(new Machine("h100")) {}

int main(int argc, char** argv) {
  // nohup and background jobs pass ignored signals down, to the programs under test too.
  for (const int ignored : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE}) signal(ignored, SIG_DFL);
  // A developer's own CUDA settings must not reach the fakes.
  test::Env unset;
  for (char** entry = environ; *entry; ++entry) {
    const std::string variable = *entry;
    for (const char* prefix :
         {"CUDA", "NVIDIA_", "FAKE_", "KUBERNETES_", "APPTAINER_", "SINGULARITY_", "SLURM_"}) {
      if (variable.starts_with(prefix)) unset.push_back(variable.substr(0, variable.find('=')));
    }
  }
  const test::ScopedEnv clean(unset);
  return test::run_cases(argc, argv, test::Skips::kAllowed);
}
