// The kinds of finding. Their ids are public, and stay for good.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lib/model/conclusion.h"

namespace cudaprobe {

struct FindingKind {
  std::string_view id;
  Severity severity;
  std::optional<Verdict> verdict;  // the best that a GPU with this finding can get
  Action action;
  std::string_view meaning;  // the summary, unless a rule has a more exact one
  std::string_view fix;      // likewise
};

}  // namespace cudaprobe
