// What NVML could not tell. The other rules find no fault in a reading that failed, so it is said.
#include "lib/diagnosis/check_rules.h"
#include "lib/diagnosis/rules.h"

namespace cudaprobe {
namespace {

// Without these, a GPU with bad memory would pass for a sound one.
bool is_vital(const FailedReading& failed) {
  return failed.reading == GpuReading::kEccErrors || failed.reading == GpuReading::kMemoryRepairs ||
         failed.reading == GpuReading::kRecoveryAction;
}

// The other codes have findings of their own, or mean that the GPU is withheld on purpose.
bool is_unexplained(int32_t code) {
  using namespace nvml_code;
  return code != 0 && code != kGpuIsLost && code != kResetRequired && code != kInsufficientPower &&
         code != kNoPermission && code != kNotFound;
}

std::string_view returned(Arena& arena, int32_t code) {
  const std::string_view name = code_name(Library::kNvml, code);
  return arena.concat(
      {"NVML returned ", code, name.empty() ? "" : " (", name, name.empty() ? "" : ")"});
}

void check_gpu(Diagnosis& diagnosis, size_t index, const GpuState& state) {
  const bool is_unread = is_unexplained(state.nvml_error);
  if (!is_unread && state.failed_readings.empty()) return;
  Draft draft = diagnosis.add("nvml.reading-failed", {}, index).explains_nothing();
  if (is_unread) draft.evidence({returned(diagnosis.arena, state.nvml_error), " for the GPU"});
  for (const FailedReading& failed : state.failed_readings) {
    draft.evidence({name_of(failed.reading), ": ", returned(diagnosis.arena, failed.nvml_error)});
  }
  if (!is_unread && state.failed_readings.find(is_vital) == nullptr)
    draft.severity(Severity::kInfo);
}

// CUDA, where it was tried, has spoken for itself. A GPU that is not listed may be another job's.
void check_whole(Diagnosis& diagnosis) {
  const Digest& digest = diagnosis.digest;
  List<std::string_view> lines;
  const Check* failed = digest.checks.find([](const Check& check) {
    return is_beneath_cuda(check.stage) && check.outcome == Outcome::kSkipped;
  });
  if (failed != nullptr) lines.push(diagnosis.arena, failure_text(diagnosis.arena, *failed));
  for (const GpuState& state : digest.facts.gpu_states) {
    const std::string_view address = state.device.pci_address;
    const auto is_it = [&](const Device& each) {
      return !address.empty() && each.pci_address == address;
    };
    if (!is_unexplained(state.nvml_error) || digest.devices.find(is_it) != nullptr) continue;
    lines.push(diagnosis.arena,
               diagnosis.arena.concat({returned(diagnosis.arena, state.nvml_error), " for a GPU",
                                       address.empty() ? "" : " at ", address}));
  }
  if (lines.empty()) return;
  Draft draft = diagnosis.add("nvml.reading-failed").explains_nothing();
  for (const std::string_view line : lines) draft.evidence({line});
  if (diagnosis.cuda_started()) draft.severity(Severity::kInfo);
}

}  // namespace

void diagnose_readings(Diagnosis& diagnosis) {
  // What keeps every GPU from working keeps NVML from it too.
  const auto is_general_error = [](const Finding& each) {
    return each.severity == Severity::kError && !each.device;
  };
  if (diagnosis.findings.find(is_general_error) != nullptr) return;
  const Digest& digest = diagnosis.digest;
  for (size_t index = 0; index < digest.devices.size(); ++index) {
    if (const GpuState* state = find_state(digest.facts.gpu_states, digest.devices[index]))
      check_gpu(diagnosis, index, *state);
  }
  check_whole(diagnosis);
}

}  // namespace cudaprobe
