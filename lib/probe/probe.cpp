#include "lib/probe/probe.h"

#include "lib/base/strings.h"
#include "lib/diagnosis/diagnose.h"
#include "lib/host/libraries/libraries.h"
#include "lib/host/machine/kernel_driver.h"
#include "lib/host/program/environment.h"
#include "lib/host/program/privilege.h"
#include "lib/nvidia/codes.h"
#include "lib/nvidia/library.h"
#include "lib/probe/doctor.h"
#include "lib/probe/trials.h"

namespace cudaprobe {
namespace {

// Our machine code has no PTX beside it, or only the toolkit's, which may be too new for the
// driver. That is our lack, unless the caller needs machine code to run.
Check excused_if_ptx_is_forced(Arena& arena, const Report& report, Check check) {
  const bool was_refused = check.cuda_returned(cuda_code::kNoBinaryForGpu) ||
                           check.cuda_returned(cuda_code::kUnsupportedPtxVersion);
  const bool is_machine_code = check.route == Route::kCubin || check.route == Route::kRuntime;
  if (!was_refused || !is_machine_code || includes(report.required_routes, check.route) ||
      !is_switched_on(kForcePtx)) {
    return check;
  }
  check.record(arena,
               make_error(CUDAPROBE_ERROR_UNSUPPORTED,
                          {"the environment forces PTX, and this route has none that suits"}));
  return check;
}

}  // namespace

Probe::Probe(Arena& memory, const ProbeSettings& probe_settings, ProbeKind kind)
    : arena(memory), settings(probe_settings), workers(memory, probe_settings.workers) {
  report.kind = kind;
  report.facts.driver_version = kernel_driver_version(arena, settings.root);
}

Result<Worker*> Probe::start_worker(std::span<const VariableChange> changes) {
  List<VariableChange> all_changes;
  // The driver loads libraries of its own, and should find the ones that it would in the host.
  all_changes.push(arena, {kLdLibraryPath, startup_library_path(arena)});
  // One queue to the GPU in place of eight halves the time that a context takes.
  constexpr const char* kConnections = "CUDA_DEVICE_MAX_CONNECTIONS";
  if (getenv(kConnections) == nullptr) all_changes.push(arena, {kConnections, "1"});
  all_changes.push_all(arena, standing_changes);
  all_changes.push_all(arena, changes);
  List<std::string_view> heeded;
  for (const std::string_view entry : own_variables(arena)) {
    if (is_heeded(take(entry, entry.find('=')))) heeded.push(arena, entry);
  }
  return workers.start(changed_variables(arena, heeded, all_changes));
}

void Probe::record(const Answer& answer) {
  report.checks.push(arena, excused_if_ptx_is_forced(arena, report, answer.check));
  Facts& facts = report.facts;
  if (facts.driver_version.empty()) facts.driver_version = answer.driver_version;
  if (answer.cuda_driver_version) facts.cuda_driver_version = answer.cuda_driver_version;
  if (answer.cuda_runtime_version) facts.cuda_runtime_version = answer.cuda_runtime_version;
  if (answer.check.device && !answer.devices.empty()) {
    report.devices[*answer.check.device].learn(answer.devices[0]);
  }
}

void Probe::record_missing_library(Stage stage, std::string_view soname) {
  Check check{.stage = stage};
  check.record(arena, library_not_found(soname));
  report.checks.push(arena, check);
}

Result<Answer> Probe::ask(Worker& worker, std::span<const Step> steps) {
  for (const Step& step : steps) worker.queue(step);
  TRY(workers.wait());
  const std::span<const Answer> answers = worker.take_answers();
  for (const Answer& answer : answers) {
    // A replacement's preparation is news only if it went wrong this time.
    if (report.find_check(answer.check.stage) == nullptr || answer.check.went_wrong())
      record(answer);
  }
  return answers.back();
}

Status Probe::ask_in_turn(Worker*& worker, std::span<const Step> preparation,
                          std::span<const Step> steps,
                          Callback<void(const Step&, Answer&)> on_answer) {
  for (const Step& step : steps) {
    const bool may_replace = steps.size() > 1 && !workers.in_process() && worker->is_usable();
    worker->queue(step);
    TRY(workers.wait(now() + workers.time_left() / (may_replace ? 2 : 1)));
    Answer answer = worker->take_answers().back();
    on_answer(step, answer);
    record(answer);
    if (may_replace && !worker->is_usable()) {
      TRY_LET(replacement, start_worker());
      worker = replacement;
      TRY(ask(*worker, preparation));
    }
  }
  return arena.status();
}

Status Probe::keep_selected_devices() {
  const Selector& selector = settings.selector;
  TRY(selector.check_unambiguous(report.devices));
  report.unmatched_selector_terms = selector.unmatched_terms(arena, report.devices);
  const bool is_something_missing = !report.unmatched_selector_terms.empty();

  List<Device> kept;
  const auto new_indices = arena.make_array<std::optional<size_t>>(report.devices.size());
  TRY(arena.status());
  for (size_t index = 0; index < report.devices.size(); ++index) {
    // A GPU that could not even say who it is may be the one that was asked for.
    const bool may_be_meant = is_something_missing && report.devices[index].uuid.empty() &&
                              report.checks.find([index](const Check& check) {
                                return check.device == index && !check.passed();
                              }) != nullptr;
    if (may_be_meant) report.unmatched_selector_terms = {};
    if (may_be_meant || selector.matches(report.devices[index])) {
      new_indices[index] = kept.size();
      kept.push(arena, report.devices[index]);
    }
  }

  List<Check> checks;
  for (Check check : report.checks) {
    if (check.device && !new_indices[*check.device]) continue;
    if (check.device) check.device = new_indices[*check.device];
    checks.push(arena, check);
  }
  report.devices = kept;
  report.checks = checks;
  return arena.status();
}

Result<Report> Probe::conclude() {
  const bool cuda_failed = report.checks.find([](const Check& check) {
    return check.stage >= Stage::kDriverLoad && check.went_wrong();
  }) != nullptr;
  if (cuda_failed && !report.facts.installation) TRY(investigate_failure(*this));
  TRY(arena.status());
  report.findings = find_faults(arena, report);
  TRY(arena.status());
  if (runs_trials) TRY(run_trials(*this));
  conclude_diagnosis(arena, report);
  TRY(arena.status());
  return report;
}

}  // namespace cudaprobe
