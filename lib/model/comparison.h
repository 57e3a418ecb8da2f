// What differs between reports.
#pragma once

#include <optional>
#include <string_view>

#include "lib/base/list.h"

namespace cudaprobe {

struct Group {
  std::string_view value;
  List<size_t> reports;  // ascending
};

struct Difference {
  std::string_view field;
  std::string_view finding;  // the id of one that depends on it, or empty
  List<Group> groups;        // the largest first
};

struct Comparison {
  List<std::string_view> labels;  // one for each report
  List<Difference> differences;
  std::optional<size_t> odd;
};

}  // namespace cudaprobe
