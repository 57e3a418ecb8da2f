// The checks of a health run so far, kept in its report.
#pragma once

#include "lib/model/report.h"

namespace cudaprobe {

class HealthResults {
 public:
  HealthResults(Arena& arena, Report& report) : arena_(arena), report_(report) {}

  // Of a check that runs again, the report has the worst run. A rate gets its peak beside it.
  void keep(Check check);

  // Null if that GPU has no such check.
  Check* find(size_t index, Stage stage, Route route);

  // Whether the vector add has, by this route.
  bool has_passed(size_t index, Route route);

  // Those that are idle, can take our PTX, and have had nothing go wrong so far.
  List<size_t> fault_free_gpus();

 private:
  Arena& arena_;
  Report& report_;
};

}  // namespace cudaprobe
