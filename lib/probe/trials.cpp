#include "lib/probe/trials.h"

#include <cerrno>

#include "lib/diagnosis/check_rules.h"
#include "lib/diagnosis/cure.h"
#include "lib/diagnosis/diagnose.h"
#include "lib/probe/attempt.h"

namespace cudaprobe {
namespace {

// Follows one failure: tries its fixes, and if it then fails in a new way, what lies behind it.
class TrialSearch {
 public:
  TrialSearch(Probe& probe, const Check& failed)
      : probe_(probe), arena_(probe.arena), findings_(probe.report.findings), failed_(failed) {}

  Status run() {
    const Diagnosis diagnosis(arena_, probe_.report);
    for (size_t index = 0; index < findings_.size(); ++index) {
      // Every error stands between a process and the start of CUDA, whichever it meets first.
      const bool blocks_start = !failed_.device && findings_[index].severity == Severity::kError;
      const auto is_explained = [&](const Check& check) {
        return check.failed_like(failed_) && diagnosis.explains(findings_[index], check);
      };
      if (blocks_start || probe_.report.checks.find(is_explained) != nullptr)
        open_.push(arena_, index);
    }
    Result<bool> goes_on = true;
    while (goes_on && *goes_on && probe_.workers.time_left() > Duration::zero()) {
      goes_on = is_any_open(can_be_tried) ? try_fixes() : search();
    }
    List<Finding> kept;
    for (const Severity severity : kGravestFirst) {
      for (size_t index = 0; index < findings_.size(); ++index) {
        if (findings_[index].severity == severity && std::ranges::count(dropped_, index) == 0)
          kept.push(arena_, findings_[index]);
      }
    }
    findings_ = kept;
    TRY(goes_on);  // only now, so that what earlier trials showed is kept
    return arena_.status();
  }

 private:
  // A worker is not the host, so it can try only what the driver and the loader read, and the
  // options of a sanitizer that was preloaded into it too.
  static bool can_be_tried(const Finding& finding) {
    const List<Edit>& edits = finding.remedy.edits;
    return !edits.empty() && !finding.remedy.brings_unsafe_library &&
           finding.trial == Trial::kNotTried &&
           (find_variable_spec(edits[0].name) != nullptr || edits[0].name == "ASAN_OPTIONS");
  }

  bool is_any_open(bool (*matches)(const Finding&)) const {
    return open_.find([&](size_t index) { return matches(findings_[index]); }) != nullptr;
  }

  // Returns whether there is more to do.
  Result<bool> try_fixes() {
    Fix remedy = applied_;
    List<size_t> trying;
    List<size_t> others;
    for (const size_t index : open_) {
      const bool is_tried = can_be_tried(findings_[index]);
      (is_tried ? trying : others).push(arena_, index);
      if (is_tried) remedy = combined(arena_, remedy, findings_[index].remedy);
    }
    if (remedy.libcuda.empty() && !probe_.report.facts.libcuda) return false;  // nothing to load
    TRY_LET(attempted, attempt(probe_, failed_, remedy));
    const Check* failure = attempted.failure();
    if (failure != nullptr && !has_answered(*failure)) return false;
    open_ = others;
    for (const size_t index : trying) {
      settled_ids_.push(arena_, findings_[index].id);
      // Nothing but the trial could have borne a suspicion out.
      const bool is_refuted = failure != nullptr && findings_[index].basis == Basis::kSuspicion;
      (is_refuted ? dropped_ : fixed_).push(arena_, index);
      if (!is_refuted) applied_ = combined(arena_, applied_, findings_[index].remedy);
    }
    record(failure, attempted.device_count);
    if (failure == nullptr) return false;
    check_next_choice(attempted);
    TRY(arena_.status());  // or an index might name a finding that did not fit
    return true;
  }

  static bool has_answered(const Check& check) {
    return check.outcome == Outcome::kFailed || check.outcome == Outcome::kCrashed;
  }

  // The rules see the attempt as if it had been the probe.
  void check_next_choice(const Attempt& attempted) {
    Report view = probe_.report;
    view.checks = attempted.checks;
    view.settled_ids = settled_ids_;
    if (!applied_.libcuda.empty())
      view.facts.libcuda = LibraryFile{applied_.libcuda, FoundBy::kLibraryPath};
    const Diagnosis diagnosis(arena_, view);
    for (Finding finding : find_faults(arena_, view)) {
      const auto same = [&](const Finding& each) { return each.id == finding.id; };
      if (!diagnosis.explains(finding, *attempted.failure()) || findings_.find(same) != nullptr)
        continue;
      finding.explained_checks.emplace();  // they were indices into the attempt's
      open_.push(arena_, findings_.size());
      findings_.push(arena_, finding);
    }
  }

  Result<bool> search() {
    const auto is_certain = [](const Finding& finding) {
      return finding.basis != Basis::kSuspicion && !is_unsettled(finding);
    };
    if (open_.empty() || is_any_open(is_certain)) return false;
    TRY_LET(cure, search_for_cure(probe_, failed_, applied_));
    if (!cure || cure->edits.empty()) {
      if (probe_.workers.time_left() <= Duration::zero()) return false;
      for (const size_t index : open_) {
        if (cure && findings_[index].device != failed_.device) continue;
        findings_[index].evidence.push(
            arena_, cure
                        ? "it passed when tried again on its own, with nothing changed"
                        : "ruled out by trials: CUDA's variables, and the other copies of libcuda");
      }
      return false;
    }
    dropped_.push_all(arena_, open_);
    const Finding finding = finding_for_cure(arena_, probe_.report, failed_, *cure);
    // Under a scheduler, the fix on offer is not the one that was tried.
    if (!finding.remedy.edits.empty()) fixed_.push(arena_, findings_.size());
    findings_.push(arena_, finding);
    record(nullptr, std::nullopt);
    return false;
  }

  void record(const Check* failure, std::optional<int32_t> device_count) {
    std::string_view result = arena_.concat({check_label(arena_, failed_), " passes"});
    if (failure != nullptr) {
      result = arena_.concat({"CUDA still fails: ", failure->detail});
    } else if (!failed_.device) {
      const auto count = static_cast<size_t>(device_count.value_or(0));
      result = arena_.concat({"CUDA starts", count > 0 ? " and finds " : "",
                              count > 0 ? count_of(arena_, count, "GPU") : ""});
    }
    for (const size_t index : fixed_) {
      if (index >= findings_.size()) continue;  // it did not fit into memory
      findings_[index].trial = failure == nullptr ? Trial::kPassed : Trial::kFailed;
      findings_[index].trial_detail = arena_.concat(
          {"tried: with this change ", fixed_.size() > 1 ? "and the others, " : "", result});
    }
  }

  Probe& probe_;
  Arena& arena_;
  List<Finding>& findings_;
  const Check& failed_;
  Fix applied_;
  List<std::string_view> settled_ids_;
  // Indices into the findings.
  List<size_t> open_;   // they may account for the failure, and have not been tried
  List<size_t> fixed_;  // their remedies are in `applied_`
  List<size_t> dropped_;
};

bool is_worth_pursuing(const Diagnosis& diagnosis, const Check& check) {
  if (check.stage < Stage::kDriverLoad || check.stage == Stage::kCompile) return false;
  if (check.stage == Stage::kProfile) return false;
  return diagnosis.report.findings.find([&](const Finding& finding) {
    return diagnosis.explains(finding, check) && finding.trial != Trial::kNotTried;
  }) == nullptr &&
         check.went_wrong();
}

// No check failed for this one, since we find NVRTC ourselves. So a worker is asked to open it as
// other programs do: by its soname.
Status try_nvrtc_path(Probe& probe, Finding& finding) {
  const Check* compile = probe.report.checks.find(
      [](const Check& check) { return check.nvrtc.find(is_chosen) != nullptr; });
  if (compile == nullptr || probe.workers.time_left() <= Duration::zero()) return {};
  const auto& version = compile->nvrtc.find(is_chosen)->library.version;
  const int32_t major = version.value_or(ToolkitVersion()).major;
  const std::string_view soname =
      probe.arena.concat({"libnvrtc.so.", major, major == 11 ? ".2" : ""});
  const VariableChange change = {kLdLibraryPath,
                                 edited_value(probe.arena, *probe.report.facts.environment,
                                              finding.remedy.edits, kLdLibraryPath)};
  TRY_LET(worker, probe.start_worker({&change, 1}));
  worker->queue({.stage = Stage::kLibraryLoad, .library = soname});
  TRY(probe.workers.wait());
  const Check& loaded = worker->take_answers().back().check;
  if (loaded.outcome == Outcome::kTimedOut || loaded.was_killed()) return {};
  finding.trial = loaded.passed() ? Trial::kPassed : Trial::kFailed;
  finding.trial_detail =
      probe.arena.concat({"tried: with this change ", soname,
                          loaded.passed() ? " loads" : " still does not load: ", loaded.detail});
  return {};
}

Status try_all(Probe& probe) {
  // One failure stands for its like on the other GPUs: they share the environment.
  List<Check> pursued;
  const Diagnosis diagnosis(probe.arena, probe.report);
  for (const Check& check : probe.report.checks) {
    const auto is_alike = [&](const Check& each) { return each.failed_like(check); };
    if (!is_worth_pursuing(diagnosis, check) || pursued.find(is_alike) != nullptr) continue;
    pursued.push(probe.arena, check);
    TRY(TrialSearch(probe, check).run());
  }
  for (Finding& finding : probe.report.findings) {
    if (has_id(finding, "nvrtc.off-path")) TRY(try_nvrtc_path(probe, finding));
  }
  return {};
}

}  // namespace

Status run_trials(Probe& probe) {
  for (Finding& finding : probe.report.findings) {
    if (!finding.remedy.brings_unsafe_library) continue;
    finding.evidence.push(probe.arena, "not tried, since other users can replace that library");
  }
  const Status status = try_all(probe);
  TRY(probe.arena.status());
  // If a trial's worker lacks resources or is killed, the report stands without the rest.
  const bool was_cut_short = !status && (status.error().status == CUDAPROBE_ERROR_WORKER ||
                                         status.error().status == CUDAPROBE_ERROR_OUT_OF_MEMORY);
  return was_cut_short ? Status() : status;
}

}  // namespace cudaprobe
