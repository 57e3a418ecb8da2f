#include "lib/probe/machine_state.h"

#include <dlfcn.h>
#include <sys/resource.h>

#include "lib/gpu/devices.h"
#include "lib/host/libraries/libraries.h"
#include "lib/host/machine/machine.h"
#include "lib/nvidia/codes.h"
#include "lib/nvidia/nvml.h"

namespace cudaprobe {
namespace {

// How much longer NVML may take once CUDA has answered. It reads every GPU of the machine, so it
// can hang on one that the caller does not use.
constexpr Duration kPatience = std::chrono::seconds(5);
constexpr rlim_t kFilesForTwoWorkers = 24;

bool some_check_returned(const Report& report, int first_code, int last_code) {
  return report.checks.find([=](const Check& check) {
    return check.library == Library::kDriver && check.code >= first_code && check.code <= last_code;
  }) != nullptr;
}

bool some_check_returned(const Report& report, int code) {
  return some_check_returned(report, code, code);
}

List<std::string_view> gpus_with_context(Arena& arena, const Driver& driver, int32_t count) {
  List<std::string_view> addresses;
  for (int32_t ordinal = 0; ordinal < count; ++ordinal) {
    CuDevice handle = 0;
    unsigned flags = 0;
    int is_active = 0;
    Device device;
    if (driver.cuDeviceGet(&handle, ordinal) &&
        driver.cuDevicePrimaryCtxGetState(handle, &flags, &is_active) && is_active != 0 &&
        identify_device(arena, driver, ordinal, device)) {
      addresses.push(arena, device.pci_address);
    }
  }
  return addresses;
}

// Only a libcuda that the host has loaded itself is asked, and only by calls that start nothing.
void ask_own_driver(Arena& arena, bool about_contexts, ProcessState& process) {
  void* library = dlopen(kDriverSoname.data(), RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return;
  const Driver driver{library};
  int count = 0;
  process.cuda_works_here = static_cast<bool>(driver.cuDeviceGetCount(&count));
  if (about_contexts) process.held_gpus = gpus_with_context(arena, driver, count);
  dlclose(library);
}

// NVML does not say which GPU it failed to reach. Both lists are in PCI order, so where they are
// equally long, the module's does.
void name_unreachable_gpus(Facts& facts) {
  if (facts.gpu_states.size() != facts.kernel_gpus.size()) return;
  for (size_t i = 0; i < facts.gpu_states.size(); ++i) {
    if (facts.gpu_states[i].nvml_error != 0)
      facts.gpu_states[i].device = facts.kernel_gpus[i].device;
  }
}

Status take_answers(Probe& probe, Worker& worker) {
  const bool tried_cuda = probe.report.find_check(Stage::kDriverLoad) != nullptr;
  const Duration left = probe.workers.time_left();
  worker.in_background = false;
  TRY(probe.workers.wait(now() + (tried_cuda ? std::min(left, kPatience) : left)));
  Facts& facts = probe.report.facts;
  for (Answer answer : worker.take_answers()) {
    facts.kernel_gpus.push_all(probe.arena, answer.kernel_gpus);
    facts.gpu_states.push_all(probe.arena, answer.gpu_states);
    // CUDA does without these steps. Only a hang or a crash matters, and only if CUDA was not
    // there to speak for itself.
    Check& check = answer.check;
    if (check.went_wrong() && (tried_cuda || check.outcome == Outcome::kFailed)) {
      check = {.stage = check.stage, .detail = check.detail, .duration_ns = check.duration_ns};
    }
    if (facts.cuda_driver_version) answer.cuda_driver_version.reset();  // libcuda knows best
    probe.record(answer);
  }
  name_unreachable_gpus(facts);
  return {};
}

}  // namespace

Result<Worker*> begin_reading_gpus(Probe& probe) {
  const SystemFiles files{probe.arena, probe.settings.root};
  if (!files.exists({"/proc/driver/nvidia"}) && !files.exists({"/dev/dxg"}) &&
      !files.exists({"/dev/nvmap"})) {
    return nullptr;
  }
  // CUDA's worker must be able to start, to show what so low a limit does to it.
  if (rlimit limit{};
      getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < kFilesForTwoWorkers) {
    return nullptr;
  }
  TRY_LET(worker, probe.start_worker());
  worker->in_background = true;
  worker->queue({.stage = Stage::kKernelState, .root = files.root});
  std::optional<LibraryFile>& nvml = probe.report.facts.nvml;
  nvml = find_library(probe.arena, files.root, kNvmlSoname);
  if (nvml) {
    worker->queue({.stage = Stage::kNvmlInit, .library = nvml->path});
    worker->queue({.stage = Stage::kNvmlState});
  }
  return worker;
}

Status read_machine_state(Probe& probe, Worker* worker) {
  if (worker != nullptr) TRY(take_answers(probe, *worker));
  const Report& report = probe.report;
  const SystemFiles files{probe.arena, probe.settings.root};
  Machine machine = read_machine(files);
  ProcessState& process = machine.process;
  if (some_check_returned(report, cuda_code::kMpsConnectionFailed,
                          cuda_code::kMpsMaxConnectionsReached)) {
    machine.mps = read_mps_pipes(files);
  }
  if (some_check_returned(report, cuda_code::kOperatingSystem)) {
    process.sandbox_denials = find_sandbox_denials(probe.arena);
  }
  const bool was_refused = some_check_returned(report, cuda_code::kDeviceUnavailable);
  if (was_refused || process.holds_uvm || process.has_cuda_address_range ||
      process.sanitizer_blocks_cuda_range || process.address_space_limit_bytes) {
    ask_own_driver(probe.arena, was_refused, process);
  }
  probe.report.facts.machine = machine;
  return probe.arena.status();
}

}  // namespace cudaprobe
