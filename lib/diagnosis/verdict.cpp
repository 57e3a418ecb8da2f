#include "lib/diagnosis/verdict.h"

#include <algorithm>
#include <tuple>

#include "lib/diagnosis/finding_id.h"

namespace cudaprobe {
namespace {

int badness(Verdict verdict) {
  switch (verdict) {
    case Verdict::kUsable: return 0;
    case Verdict::kDegraded: return 1;
    case Verdict::kBusy: return 2;
    case Verdict::kUnknown: return 3;
    case Verdict::kUnusable: return 4;
  }
  return 3;
}

Verdict worse(Verdict left, Verdict right) {
  return badness(right) > badness(left) ? right : left;
}

bool claims_to_compute(Verdict verdict) {
  return badness(verdict) <= badness(Verdict::kDegraded);
}

bool explains_failure_on(const Report& report, const Finding& finding, size_t device) {
  return finding.explained_checks && finding.explained_checks->find([&](size_t check) {
    return report.checks[check].device == device;
  }) != nullptr;
}

void judge_device(Report& report, size_t index) {
  Device& device = report.devices[index];
  const bool computed = report.has_computed(index);
  device.verdict = Verdict::kUsable;
  for (const Finding& finding : report.findings) {
    if (!finding.verdict || badness(*finding.verdict) <= badness(device.verdict)) continue;
    // A GPU that computed is not condemned by a fault elsewhere, such as a missing neighbour.
    // But it computed for a worker, which proves nothing against a fault of the caller's own.
    const bool is_shared = !finding.device && (!computed || finding.verdict == Verdict::kDegraded ||
                                               explains_failure_on(report, finding, index) ||
                                               IdPrefix("process.").matches(finding));
    if ((finding.device != index && !is_shared) || has_id(finding, "needs.gpu-count")) continue;
    device.verdict = *finding.verdict;
    device.reason = finding.summary;
  }
  if (claims_to_compute(device.verdict) && !computed && !report.inspection.has_code_for(device)) {
    device.verdict = Verdict::kUnknown;
    device.reason = "";
  }
}

// Also one against which nothing speaks, in a probe that set out to prove nothing.
bool is_suitable(const Device& device) {
  return claims_to_compute(device.verdict) ||
         (device.verdict == Verdict::kUnknown && device.reason.empty());
}

List<size_t> devices_best_first(Arena& arena, const Report& report) {
  List<size_t> order;
  for (size_t index = 0; index < report.devices.size(); ++index) order.push(arena, index);
  const auto rank = [&](size_t index) {
    const Device& device = report.devices[index];
    return std::tuple(!is_suitable(device), badness(device.verdict),
                      -device.free_memory_bytes.value_or(0), index);
  };
  std::sort(order.begin(), order.end(),
            [&](size_t left, size_t right) { return rank(left) < rank(right); });
  return order;
}

// That a GPU was passed over is no fault, once others have met the needs.
void excuse_unmet_needs(Report& report) {
  for (Finding& finding : report.findings) {
    if (IdPrefix("needs.").matches(finding)) finding.severity = Severity::kInfo;
  }
}

}  // namespace

void decide_verdicts(Arena& arena, Report& report) {
  for (size_t index = 0; index < report.devices.size(); ++index) judge_device(report, index);
  const List<size_t> order = devices_best_first(arena, report);
  const size_t needed = report.needs.gpu_count;
  const size_t counted = needed == 0 ? order.size() : std::min(needed, order.size());
  report.verdict = order.empty() ? Verdict::kUnknown : Verdict::kUsable;
  for (size_t i = 0; i < counted; ++i) {
    report.verdict = worse(report.verdict, report.devices[order[i]].verdict);
  }
  for (const Finding& finding : report.findings) {
    if (!finding.device && finding.verdict)
      report.verdict = worse(report.verdict, *finding.verdict);
  }
  const Finding* cause = report.findings.find(
      [&](const Finding& finding) { return finding.verdict == report.verdict; });
  report.cause.reset();
  if (cause != nullptr) report.cause = report.findings.index_of(*cause);

  const bool is_blocked = report.findings.find([](const Finding& finding) {
    return !finding.device && finding.verdict && !claims_to_compute(*finding.verdict);
  }) != nullptr;
  if (is_blocked || order.empty()) return;
  if (is_suitable(report.devices[order[needed == 0 ? 0 : counted - 1]])) {
    // Callers take it for permission to go ahead, so it needs proof.
    if (report.has_computed(order[0])) report.best_device = order[0];
    excuse_unmet_needs(report);
  }
}

}  // namespace cudaprobe
