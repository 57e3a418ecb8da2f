// Reading the system's files. Any of them may be on a mount that has stopped answering.
#include <algorithm>

#include "lib/host/libraries/installation.h"
#include "lib/host/libraries/libraries.h"
#include "lib/host/libraries/toolkits.h"
#include "lib/host/machine/kernel_driver.h"
#include "lib/host/machine/machine.h"
#include "lib/host/machine/origin.h"
#include "lib/host/program/environment.h"
#include "lib/host/program/own_process.h"
#include "lib/jit/choice.h"
#include "lib/nvidia/nvml.h"
#include "lib/os/files.h"
#include "lib/worker/steps/extra_steps.h"

namespace cudaprobe {
namespace {

// Says each name before it touches the folder, so that the host knows which one did not answer.
Status touch_library_folders(const StepCall& call, const Host& host) {
  constexpr size_t kMostFolders = 256;
  const List<std::string_view> folders =
      loader_entries(call.arena, kLdLibraryPath, host.process.library_path.value_or(""));
  for (const std::string_view folder :
       std::span(folders).first(std::min(folders.size(), kMostFolders))) {
    TRY(call.notify({folder}));
    (void)file_status(call.arena, call.arena.concat({host.own_path(folder), '/', kDriverSoname}));
  }
  return {};
}

Status read_system(const StepCall& call) {
  Arena& arena = call.arena;
  TRY(call.notify({call.step.root}));
  TRY_LET(root, resolve_root(arena, call.step.root));
  const Host host{{arena, root}, call.step.read.process};
  TRY(call.notify({arena.concat({root, "/proc/driver/nvidia/version"})}));
  call.answer.driver_version = kernel_driver_version(arena, root);
  TRY(touch_library_folders(call, host));
  TRY(call.notify({}));

  SystemOutline& system = call.answer.system.emplace();
  system.root = root;
  system.origin = read_origin(host);
  system.libcuda = find_library(host, kDriverSoname);
  system.nvml = find_library(host, kNvmlSoname);
  system.has_driver_files = host.exists({"/proc/driver/nvidia"}) || host.exists({"/dev/dxg"}) ||
                            host.exists({"/dev/nvmap"});
  const List<Candidate> compilers = library_candidates(host, kPtxCompilerSoname);
  const Candidate* compiler = chosen_candidate(compilers);
  system.has_broken_ptx_compiler = compiler != nullptr && !compiler->defect.empty();
  return {};
}

}  // namespace

Status run_file_step(const StepCall& call) {
  const Step& step = call.step;
  const Host host = host_for(call);
  Answer& answer = call.answer;
  switch (step.stage) {
    case Stage::kReadSystem: return read_system(call);
    case Stage::kReadEnvironment: answer.environment = read_environment(host); break;
    case Stage::kReadSetup:
      answer.environment = read_environment(host);
      answer.installation = read_installation(host, *answer.environment);
      break;
    case Stage::kReadMachine:
      answer.machine = read_machine(host);
      if (step.read.wants_mps_pipes) answer.machine->mps = read_mps_pipes(host);
      if (step.read.wants_sandbox_denials)
        answer.sandbox_denials = find_sandbox_denials(call.arena);
      break;
    case Stage::kFindNvrtc: answer.nvrtc = find_nvrtc_copies(host, ""); break;
    default: answer.toolkit_libraries = find_toolkit_libraries(host, step.library); break;
  }
  return {};
}

}  // namespace cudaprobe
