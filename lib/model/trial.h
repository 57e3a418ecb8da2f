// One more go at what failed, in a fresh worker with some change.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/model/check.h"
#include "lib/model/fix.h"

namespace cudaprobe {

// A trial is known by its effect, never by the finding that asked for it. So later rules, with
// other fixes, cannot take an old outcome for theirs.
struct TrialEffect {
  Changes changes;
  std::string_view library;          // the libcuda that is loaded; for kLibraryLoad, a soname
  Stage stage = Stage::kDriverInit;  // the last
  Route route = Route::kNone;
  std::string_view gpu;  // its id; empty if the trial ends with the start of CUDA
  FIELDS(FIELD(changes), FIELD(library), FIELD(stage), FIELD(route), IDENTITY(gpu))

  bool operator==(const TrialEffect& other) const {
    const auto are_same = [](const auto& left, const auto& right) {
      return left.size() == right.size() && std::ranges::all_of(left, [&](const auto& each) {
               return std::ranges::count(right, each) != 0;
             });
    };
    return library == other.library && stage == other.stage && route == other.route &&
           gpu == other.gpu && are_same(changes.variables, other.changes.variables) &&
           are_same(changes.limits, other.changes.limits);
  }
};

struct TrialOutcome {
  TrialEffect effect;
  List<Check> checks;
  std::optional<int32_t> device_count;
  FIELDS(FIELD(effect), FIELD(checks), FIELD(device_count))

  // The first check that did not pass, or null.
  const Check* failure() const {
    return checks.find([](const Check& check) { return !check.passed(); });
  }

  // Not if time or memory ran out, or the worker was killed.
  bool is_conclusive() const {
    const Check* failed = failure();
    if (failed == nullptr) return !checks.empty();
    return failed->outcome != Outcome::kTimedOut && !failed->was_killed() &&
           failed->error != ErrorKind::kOutOfMemory;
  }
};

}  // namespace cudaprobe
