// How the rules combine into one cause, and not a wall of them:
//
// 1. Causes fire on direct evidence of their own fault, so two independent faults both appear.
// 2. What merely follows from another finding is dropped.
// 3. Suspicions, which rest on an error code and circumstance, may speak for a failure that is
//    still unexplained.
// 4. Whatever failure is left gets a finding that claims no more than its check showed.
#include "lib/diagnosis/diagnose.h"

#include "lib/base/callback.h"
#include "lib/base/strings.h"
#include "lib/diagnosis/binary/rules.h"
#include "lib/diagnosis/check_rules.h"
#include "lib/diagnosis/machine/machine_rules.h"
#include "lib/diagnosis/rules.h"
#include "lib/diagnosis/verdict.h"

namespace cudaprobe {
namespace {

using Rule = void (*)(Diagnosis&);
using RuledOut = void (*)(Arena&, const Report&, List<std::string_view>&);

// Each list runs from the bottom of the stack up.
constexpr Rule kCauses[] = {
    diagnose_machine,   diagnose_vitals,      diagnose_health,
    diagnose_libraries, diagnose_environment, diagnose_toolkits,
};
constexpr Rule kSuspicions[] = {
    suspect_machine,
    suspect_injection,
};
constexpr RuledOut kRuledOut[] = {
    machine_ruled_out,
    libraries_ruled_out,
    environment_ruled_out,
};

struct Consequence {
  IdPrefix cause;
  IdPrefix effect;
};
constexpr Consequence kConsequences[] = {
    {"health.new-ecc-errors", "device.ecc-error"},
    {"machine.no-gpu", ""},
    {"machine.wsl-", "library."},
    {"container.no-gpu-access", "library."},
    {"container.no-compute-libraries", "library.missing"},
    {"library.off-path", "container.no-compute-libraries"},
    {"module.", "library.missing"},
    {"env.injection-crashes", "env.injection-active"},
};

bool follows_from(const Finding& effect, const Finding& cause) {
  return cause.severity == Severity::kError && cause.id != effect.id &&
         std::ranges::any_of(kConsequences, [&](const Consequence& each) {
           return each.cause.matches(cause) && each.effect.matches(effect);
         });
}

void drop_if(Diagnosis& diagnosis, Callback<bool(const Finding&)> is_dropped) {
  List<Finding> kept;
  for (const Finding& finding : diagnosis.findings) {
    if (!is_dropped(finding)) kept.push(diagnosis.arena, finding);
  }
  diagnosis.findings = kept;
}

bool explains_a_failure(const Diagnosis& diagnosis, const Finding& finding) {
  return diagnosis.report.checks.find(
             [&](const Check& check) { return diagnosis.explains(finding, check); }) != nullptr;
}

void run(Diagnosis& diagnosis, std::span<const Rule> rules, Basis basis) {
  const size_t first = diagnosis.findings.size();
  for (const Rule rule : rules) rule(diagnosis);
  for (size_t i = first; i < diagnosis.findings.size(); ++i) diagnosis.findings[i].basis = basis;
  drop_if(diagnosis, [&](const Finding& finding) {
    return std::ranges::count(diagnosis.report.settled_ids, finding.id) != 0 ||
           diagnosis.findings.find(
               [&](const Finding& cause) { return follows_from(finding, cause); }) != nullptr;
  });
}

// A fault that breaks one route is a warning to a caller who can take another.
bool blocks_the_caller(const Report& report, const Check& failed) {
  return report.kind != ProbeKind::kDoctor || failed.route == Route::kNone ||
         includes(report.required_routes, failed.route) || !report.has_computed(failed.device);
}

void attach_failures(Diagnosis& diagnosis) {
  for (size_t index = 0; index < diagnosis.findings.size(); ++index) {
    Draft draft(diagnosis, index);
    const Finding& finding = diagnosis.findings[index];
    for (const Check& check : diagnosis.report.checks) {
      if (!diagnosis.explains(finding, check)) continue;
      if (finding.severity != Severity::kError && blocks_the_caller(diagnosis.report, check)) {
        draft.severity(Severity::kError);
      }
      const std::string_view line = failure_text(diagnosis.arena, check);
      const bool is_absence = check.stage == Stage::kDriverLoad && !diagnosis.facts().libcuda;
      if (!is_absence && std::ranges::count(finding.evidence, line) == 0) draft.evidence({line});
    }
  }
}

void add_ruled_out(Diagnosis& diagnosis, Finding& finding) {
  List<std::string_view> phrases;
  for (const RuledOut list : kRuledOut) list(diagnosis.arena, diagnosis.report, phrases);
  for (const std::string_view phrase : phrases) {
    finding.evidence.push(diagnosis.arena, diagnosis.arena.concat({"ruled out: ", phrase}));
  }
}

// To ignore a finding never hides a failure. The simpler probes are asked for no more than
// failures.
bool is_unwanted(const Diagnosis& diagnosis, const Finding& finding) {
  const Report& report = diagnosis.report;
  if (finding.severity == Severity::kError && explains_a_failure(diagnosis, finding)) return false;
  const bool wants_all = report.kind == ProbeKind::kDoctor ||
                         report.kind == ProbeKind::kEnvironment ||
                         report.kind == ProbeKind::kHealth;
  const bool is_aside = finding.severity != Severity::kError && finding.basis != Basis::kCheck;
  return (is_aside && !wants_all) || std::ranges::count(report.ignored_ids, finding.id) != 0;
}

// The gravest first, and among those the ones that account for what was seen to fail.
List<Finding> in_order(const Diagnosis& diagnosis) {
  List<Finding> ordered;
  for (const Severity severity : kGravestFirst) {
    for (const bool explains : {true, false}) {
      for (const Finding& finding : diagnosis.findings) {
        if (finding.severity == severity && explains_a_failure(diagnosis, finding) == explains) {
          ordered.push(diagnosis.arena, finding);
        }
      }
    }
  }
  return ordered;
}

}  // namespace

List<Finding> find_faults(Arena& arena, const Report& report) {
  Diagnosis diagnosis(arena, report);
  if (report.kind == ProbeKind::kEnvironment) {
    diagnose_environment(diagnosis);
    return in_order(diagnosis);
  }
  const bool has_facts = report.facts.installation.has_value();
  if (has_facts) {
    run(diagnosis, kCauses, Basis::kEvidence);
    run(diagnosis, kSuspicions, Basis::kSuspicion);
    attach_failures(diagnosis);
  }
  for (Finding finding : findings_from_checks(diagnosis)) {
    if (has_facts && is_unsettled(finding)) add_ruled_out(diagnosis, finding);
    diagnosis.findings.push(arena, finding);
  }
  diagnose_nvrtc(diagnosis);
  diagnose_cupti(diagnosis);
  if (report.kind == ProbeKind::kDoctor) diagnose_needs(diagnosis);
  drop_if(diagnosis, [&](const Finding& finding) { return is_unwanted(diagnosis, finding); });
  if (report.kind != ProbeKind::kInspect) return in_order(diagnosis);
  return findings_from_inspection(arena, report, in_order(diagnosis));
}

void conclude_diagnosis(Arena& arena, Report& report) {
  List<Edit> earlier;
  for (Finding& finding : report.findings) {
    if (finding.remedy.edits.empty()) continue;
    finding.fix = shell_commands(arena, *report.facts.environment, earlier, finding.remedy.edits);
    earlier.push_all(arena, finding.remedy.edits);
  }
  decide_verdicts(arena, report);
}

}  // namespace cudaprobe
