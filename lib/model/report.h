// Everything that a probe found. Its texts and lists live in the probe's arena.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/enum_names.h"
#include "lib/base/list.h"
#include "lib/model/binary/inspection.h"
#include "lib/model/check.h"
#include "lib/model/facts.h"
#include "lib/model/fix.h"
#include "lib/model/gpu/device.h"
#include "lib/model/names.h"

namespace cudaprobe {

enum class ProbeKind : int32_t {
  kList,
  kQuery,
  kVectorAdd,
  kDoctor,
  kEnvironment,
  kInspect,
  kHealth,
  kMatrixMultiply
};
ENUM_NAMES(ProbeKind, {kList, "list"}, {kHealth, "health"}, {kDoctor, "doctor"},
           {kEnvironment, "environment"}, {kInspect, "inspect"}, {kQuery, "query"},
           {kVectorAdd, "vector-add"}, {kMatrixMultiply, "matrix-multiply"})

enum class Depth : int32_t {
  kCompute = CUDAPROBE_DEPTH_COMPUTE,
  kPassive = CUDAPROBE_DEPTH_PASSIVE,
  kQuery = CUDAPROBE_DEPTH_QUERY,
  kFull = CUDAPROBE_DEPTH_FULL,
};

struct Needs {
  size_t gpu_count = 0;  // 0 if none were stated: then every selected GPU counts
  int64_t free_memory_bytes = 0;
  Capability capability;
};

// What a finding rests on.
enum class Basis : int32_t {
  kCheck,      // a check's outcome alone
  kEvidence,   // facts that show the fault itself
  kSuspicion,  // an error code, and circumstances that are known to cause it
};

struct Finding {
  std::string_view id;
  Severity severity = Severity::kInfo;
  std::optional<Verdict> verdict;  // the best that a GPU with this finding can get
  std::optional<size_t> device;    // an index into the report's devices
  std::string_view summary;
  List<std::string_view> evidence;
  std::string_view fix;
  Action action = Action::kNone;
  Trial trial = Trial::kNotTried;
  std::string_view trial_detail;
  Fix remedy;
  Basis basis = Basis::kCheck;
  std::optional<List<size_t>> explained_checks;  // indices; see Draft::explains for the default
};

struct Peer {
  size_t from_device = 0;
  size_t to_device = 0;
  bool accessible = false;
};

struct Report {
  // What was asked.
  ProbeKind kind = ProbeKind::kList;
  cudaprobe_route required_routes = 0;
  Depth depth = Depth::kCompute;
  Needs needs;
  List<std::string_view> ignored_ids;
  List<std::string_view> settled_ids;  // in a trial's report, the findings whose fixes it made

  // What was seen.
  Facts facts;
  List<Device> devices;
  List<std::string_view> unmatched_selector_terms;
  List<Peer> peers;
  List<Check> checks;
  Inspection inspection;

  // What it means.
  List<Finding> findings;
  std::optional<size_t> cause;  // an index into the findings
  Verdict verdict = Verdict::kUnknown;
  std::optional<size_t> best_device;

  std::string_view cause_id() const { return cause ? findings[*cause].id : ""; }
  bool has_computed(std::optional<size_t> device) const {
    return checks.find([=](const Check& each) { return each.device == device && each.computed(); });
  }

  // The check of this stage that is about no single GPU, or null.
  const Check* find_check(Stage stage) const {
    return checks.find([stage](const Check& each) { return each.stage == stage && !each.device; });
  }
};

}  // namespace cudaprobe
