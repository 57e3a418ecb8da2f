// A difference in the making, which still knows where it was found.
#pragma once

#include "lib/saved/compare/classes.h"
#include "lib/saved/compare/part.h"
#include "lib/saved/compare/working_copy.h"

namespace cudaprobe::comparing {

// Where one report has a part, or would have it.
struct Side {
  size_t report = 0;
  void* data = nullptr;   // null for an item that its list lacks
  void* owner = nullptr;  // the struct or the list
  size_t index = 0;
};

// One place in the tree, in all the reports that have its owner.
struct Site {
  Part part;  // of one of them
  const Shape* owner_shape = nullptr;
  List<Side> sides;  // by ascending report
};

struct Line {
  DifferenceKind kind = DifferenceKind::kOther;
  std::string_view name;
  List<uint32_t> gpus;  // ascending
  std::string_view gpu_prefix = "GPU ";
  List<std::string_view> sources;
  List<Group> groups;  // noise has none until a finding depends on it
  List<Site> sites;
  std::optional<FindingKey> finding;  // that depends on it

  bool is_noise() const { return groups.empty(); }
};

// The reports that have a value, by that value.
struct ReportValue {
  size_t report = 0;
  std::string_view text;
};

// The values come by ascending report. The groups have copies of their texts.
List<Group> groups_of(Arena& arena, std::span<const ReportValue> values);

// One line for what several sources say alike of a GPU, or what holds alike for several GPUs.
List<Line> merge_alike(Arena& arena, const List<Line>& lines);

// One line for all that the same reports did not observe.
List<Line> merge_not_observed(Arena& arena, const List<Line>& lines);

// "GPU 0-3 celsius (NVML)"
std::string_view field_text(Arena& arena, const Line& line);

}  // namespace cudaprobe::comparing
