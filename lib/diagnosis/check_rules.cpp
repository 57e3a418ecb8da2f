#include "lib/diagnosis/check_rules.h"

#include "lib/base/strings.h"
#include "lib/diagnosis/catalogue/check.h"
#include "lib/diagnosis/machine/machine_rules.h"
#include "lib/nvidia/codes.h"
#include "lib/os/clock.h"

namespace cudaprobe {
namespace {

// CUDA can honestly take many seconds to start on several GPUs without persistence mode.
constexpr Duration kHangAfter = std::chrono::seconds(25);

// On these, only NVML can list the GPU.
bool has_gpu_without_kernel_files(const Facts& facts) {
  return facts.machine &&
         (facts.machine->platform.jetson || facts.machine->platform.wsl_has_driver);
}

// The kernel's files lack MIG instances, and often UUIDs, so without NVML a list rules none out.
bool is_incomplete_list(const Report& report) {
  const Check* nvml = report.find_check(Stage::kNvmlInit);
  return report.kind == ProbeKind::kList && nvml != nullptr && nvml->went_wrong() &&
         (!report.facts.driver_version.empty() || has_gpu_without_kernel_files(report.facts));
}

bool is_nvml(const Check& check) {
  return check.stage == Stage::kNvmlInit || check.stage == Stage::kNvmlDevice;
}

FindingId id_of_start_failure(const Check& check) {
  if (check.cuda_returned(cuda_code::kNoDevice) || check.error == ErrorKind::kNotFound) {
    return "device.none-visible";
  }
  return "driver.init-failed";
}

FindingId id_of_device_failure(const Report& report, const Check& check) {
  const Device& device = report.devices[*check.device];
  if (check.has_wrong_result()) return "compute.wrong-result";
  if (check.error == ErrorKind::kUnavailable) return "driver.function-missing";
  if (check.cuda_returned(cuda_code::kOutOfMemory) &&
      (check.stage != Stage::kContext || !had_room_for_context(report.facts, device))) {
    return "device.out-of-memory";
  }
  if (check.cuda_returned(cuda_code::kDeviceUnavailable) &&
      device.attribute("compute_mode") == kComputeModeExclusiveProcess) {
    return "device.held-exclusively";
  }
  return check.route == Route::kNone ? FindingId("device.call-failed")
                                     : FindingId("compute.route-failed");
}

FindingId id_of_failure(const Report& report, const Check& check) {
  if (check.outcome == Outcome::kTimedOut) {
    return Duration(check.silent_ns) >= kHangAfter ? FindingId("driver.hang")
                                                   : FindingId("probe.timeout");
  }
  if (check.outcome == Outcome::kCrashed) {
    return check.was_killed() ? FindingId("probe.killed") : FindingId("driver.crash");
  }
  if (check.error == ErrorKind::kOutOfMemory) return "probe.out-of-memory";
  if (is_nvml(check)) {
    const bool found_nothing = check.stage == Stage::kNvmlInit && report.devices.empty() &&
                               report.unmatched_selector_terms.empty() &&
                               !has_gpu_without_kernel_files(report.facts);
    return found_nothing ? FindingId("device.none-visible") : FindingId("nvml.failed");
  }
  if (!check.device) return id_of_start_failure(check);
  return id_of_device_failure(report, check);
}

// Checks that fail alike on one GPU are one finding, with a line of evidence each.
void add_evidence(Arena& arena, const Report& report, FindingId id, const Check& check,
                  List<Finding>& found) {
  const std::string_view evidence = failure_text(arena, check);
  const auto index = report.checks.index_of(check);
  for (Finding& finding : found) {
    if (has_id(finding, id) && finding.device == check.device) {
      finding.explained_checks->push(arena, index);
      return finding.evidence.push(arena, evidence);
    }
  }
  Finding finding = id.kind().finding(check.device);
  finding.explained_checks.emplace().push(arena, index);
  finding.evidence.push(arena, evidence);
  const std::optional<LibraryFile>& libcuda = report.facts.libcuda;
  if (libcuda && !check.device) {
    finding.evidence.push(
        arena, arena.concat({"libcuda is ", libcuda->path, " (", name_of(libcuda->found_by), ")"}));
  }
  found.push(arena, finding);
}

// A skip matters if the route was asked for, or if nothing else on that GPU ran.
bool leaves_unproved(const Report& report, const Check& skipped) {
  const auto on_this_gpu = [&](auto matches) {
    return report.checks.find([&](const Check& check) {
      return (!check.device || check.device == skipped.device) && check.stage != Stage::kProfile &&
             matches(check);
    }) != nullptr;
  };
  const bool is_required = includes(report.required_routes, skipped.route);
  // Another route's failure may be a mere warning, which must not cover for this one.
  const auto accounts_for_it = [&](const Check& check) {
    if (check.stage == Stage::kCompile && skipped.route != Route::kNvrtc) return false;
    return check.went_wrong() && !(is_required && check.route != Route::kNone &&
                                   skipped.error == ErrorKind::kUnsupported);
  };
  if (on_this_gpu(accounts_for_it)) return false;
  return is_required || !on_this_gpu([](const Check& check) { return check.computed(); });
}

Finding device_not_found(Arena& arena, const Report& report) {
  Finding finding = FindingId("device.not-found").kind().finding();
  finding.summary = arena.concat(
      {"No visible GPU matches ", join(arena, report.unmatched_selector_terms, ", "), "."});
  if (const auto count = report.facts.cuda_device_count) {
    finding.evidence.push(
        arena, arena.concat({"CUDA sees ", count_of(arena, static_cast<size_t>(*count), "GPU")}));
  }
  return finding;
}

}  // namespace

std::string_view failure_text(Arena& arena, const Check& check) {
  return arena.concat({check_label(arena, check), ": ", check.detail});
}

bool is_unsettled(const Finding& finding) {
  constexpr FindingId kIds[] = {"driver.init-failed", "driver.crash", "device.none-visible",
                                "device.call-failed", "compute.route-failed"};
  return std::ranges::any_of(kIds, [&](FindingId id) { return has_id(finding, id); });
}

List<Finding> findings_from_checks(const Diagnosis& diagnosis) {
  Arena& arena = diagnosis.arena;
  const Report& report = diagnosis.report;
  List<Finding> found;
  for (const Check& check : report.checks) {
    if (check.stage == Stage::kCompile) continue;  // NVRTC has rules of its own
    if (check.went_wrong()) {
      if (check.stage == Stage::kProfile || !diagnosis.is_unexplained(check)) continue;
      add_evidence(arena, report, id_of_failure(report, check), check, found);
    } else if (check.route != Route::kNone && !check.passed() && leaves_unproved(report, check)) {
      add_evidence(arena, report, "compute.route-skipped", check, found);
    }
  }
  if (!report.unmatched_selector_terms.empty() && !is_incomplete_list(report)) {
    found.push(arena, device_not_found(arena, report));
  }
  const auto is_error = [](const Finding& finding) { return finding.severity == Severity::kError; };
  // Without CUDA, a GPU may go unlisted and still work: WSL2 and Jetson need have no NVML.
  const bool would_be_listed = report.kind != ProbeKind::kDoctor || report.depth != Depth::kPassive;
  if (found.empty() && report.devices.empty() && would_be_listed &&
      diagnosis.findings.find(is_error) == nullptr) {
    found.push(arena, FindingId("device.none-visible").kind().finding());
  }
  return found;
}

}  // namespace cudaprobe
