#include "lib/saved/compare/line.h"

#include <tuple>

#include "lib/base/scratch_arena.h"
#include "lib/base/sorted.h"
#include "lib/base/strings.h"
#include "lib/saved/compare/wording.h"

namespace cudaprobe::comparing {
namespace {

constexpr size_t kMostNamesInLine = 6;

std::strong_ordering order_of_groups(const Line& left, const Line& right) {
  return std::lexicographical_compare_three_way(
      left.groups.begin(), left.groups.end(), right.groups.begin(), right.groups.end(),
      [](const Group& one, const Group& other) {
        return one.value != other.value ? one.value <=> other.value
                                        : order_of(one.reports, other.reports);
      });
}

std::strong_ordering order_of_content(const Line& left, const Line& right) {
  const auto outline = [](const Line& line) {
    return std::tuple(line.kind, line.name, line.gpus.empty() ? "" : line.gpu_prefix,
                      line.finding.value_or(FindingKey()).id);
  };
  const std::strong_ordering ordering = outline(left) <=> outline(right);
  return std::is_eq(ordering) ? order_of_groups(left, right) : ordering;
}

// Merges the lines that say the same, and agree in `member` too.
template <class T>
List<Line> merge_by(Arena& arena, const List<Line>& lines, List<T> Line::*member) {
  const auto order = [&](size_t left, size_t right) {
    const std::strong_ordering ordering = order_of_content(lines[left], lines[right]);
    if (std::is_neq(ordering)) return ordering;
    if (lines[left].is_noise()) return left <=> right;
    return order_of(lines[left].*member, lines[right].*member);
  };
  List<Line> merged;
  for (const Indices& alike : classes_of(arena, lines.size(), order)) {
    Line line = lines[alike[0]];
    line.gpus = {};
    line.sources = {};
    line.sites = {};
    for (const size_t index : alike) {
      for (const uint32_t gpu : lines[index].gpus) insert_sorted(arena, line.gpus, gpu);
      for (const std::string_view source : lines[index].sources)
        insert_sorted(arena, line.sources, source);
      line.sites.push_all(arena, lines[index].sites);
    }
    merged.push(arena, line);
  }
  return merged;
}

std::string_view names_text(Arena& arena, const List<Line>& lines, const Indices& indices) {
  List<std::string_view> names;
  for (const size_t index : indices) {
    if (names.size() < kMostNamesInLine) names.push(arena, field_text(arena, lines[index]));
  }
  const std::string_view listed = join(arena, names, ", ");
  if (names.size() == indices.size()) return listed;
  return arena.concat({listed, " and ", indices.size() - names.size(), " more"});
}

}  // namespace

List<Group> groups_of(Arena& arena, std::span<const ReportValue> values) {
  ScratchArena scratch(arena);
  const auto order = [values](size_t left, size_t right) {
    return values[left].text <=> values[right].text;
  };
  List<Group> groups;
  for (const Indices& alike : classes_by_size(scratch, values.size(), order)) {
    Group group{arena.copy(values[alike[0]].text)};
    for (const size_t index : alike) group.reports.push(arena, values[index].report);
    groups.push(arena, group);
  }
  return groups;
}

List<Line> merge_alike(Arena& arena, const List<Line>& lines) {
  return merge_by(arena, merge_by(arena, lines, &Line::gpus), &Line::sources);
}

List<Line> merge_not_observed(Arena& arena, const List<Line>& lines) {
  const auto order = [&](size_t left, size_t right) {
    if (lines[left].kind != lines[right].kind) return lines[left].kind <=> lines[right].kind;
    if (lines[left].kind != DifferenceKind::kNotObserved) return left <=> right;
    return order_of_groups(lines[left], lines[right]);
  };
  List<Line> merged;
  for (const Indices& alike : classes_of(arena, lines.size(), order)) {
    Line line = lines[alike[0]];
    if (alike.size() > 1)
      line = {.kind = line.kind, .name = names_text(arena, lines, alike), .groups = line.groups};
    merged.push(arena, line);
  }
  return merged;
}

std::string_view field_text(Arena& arena, const Line& line) {
  List<std::string_view> words;
  if (!line.gpus.empty())
    words.push(arena, arena.concat({line.gpu_prefix, ranges_text(arena, line.gpus)}));
  if (!line.name.empty()) words.push(arena, line.name);
  // Other sources number the GPUs in PCI order, which need not be CUDA's.
  const bool is_plain = !line.name.empty() && std::ranges::count(line.sources, kSelected) != 0;
  if (!line.sources.empty() && !is_plain)
    words.push(arena, arena.concat({'(', join(arena, line.sources, ", "), ')'}));
  return join(arena, words, " ");
}

}  // namespace cudaprobe::comparing
