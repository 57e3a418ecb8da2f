#include "lib/saved/compare/walk.h"

#include "lib/base/scratch_arena.h"
#include "lib/base/strings.h"
#include "lib/saved/compare/match.h"
#include "lib/saved/compare/wording.h"

namespace cudaprobe::comparing {
namespace {

// The parts with one key, and the owners that they were looked for in. Both by ascending report.
struct Place {
  const Place* outer = nullptr;
  std::span<const ReportPart> owners;
  std::span<const ReportPart> parts;
  size_t repeat = 0;  // how many items with this key come before it in its list

  const Part& first() const { return parts[0].part; }
};

// NOLINTBEGIN(misc-no-recursion): as deep as the types, none of which holds itself
void add_names(Arena& arena, const Place& place, bool is_last, List<std::string_view>& names,
               Line& line) {
  if (place.outer != nullptr) add_names(arena, *place.outer, false, names, line);
  const Key& key = place.first().key;
  const bool names_gpu = key.gpu && line.gpus.empty();
  if (names_gpu || key.stands_alone) names = {};
  if (names_gpu) {
    line.gpus.push(arena, *key.gpu);
    line.gpu_prefix = key.gpu_prefix;
  }
  if (key.gpu && !names_gpu) names.push(arena, arena.concat({*key.gpu}));  // a MIG instance
  if (key.source != nullptr && line.sources.empty()) line.sources.push(arena, key.source);
  if (!key.name.empty() && key.name != "value" && (is_last || !goes_without_saying(key.name)))
    names.push(arena, key.name);
  if (place.repeat > 0 && key.source == nullptr)
    names.push(arena, arena.concat({'#', place.repeat + 1}));
}

bool are_same(std::span<const ReportPart> parts) {
  const Part& first = parts[0].part;
  return std::ranges::all_of(parts, [&first](const ReportPart& each) {
    return first.shape->is_same(first.data, each.part.data);
  });
}

Site site_of(Arena& arena, const Place& place) {
  Site site{.part = place.first(), .owner_shape = place.owners[0].part.shape};
  site.part.key.name = arena.copy(site.part.key.name);
  const ReportPart* next = place.parts.data();
  for (const ReportPart& owner : place.owners) {
    Side side{.report = owner.report, .owner = owner.part.data};
    if (next != place.parts.data() + place.parts.size() && next->report == owner.report) {
      side.data = next->part.data;
      side.index = (next++)->part.index;
    }
    site.sides.push(arena, side);
  }
  return site;
}

class Walk {
 public:
  Walk(Arena& arena, Scrubber& scrubber, std::span<Saved> copies, bool wants_noise)
      : arena_(arena), scrubber_(scrubber), copies_(copies), wants_noise_(wants_noise) {}

  const List<Line>& lines() const { return lines_; }

  void look_into(const Place* outer, std::span<const ReportPart> owners) {
    if (are_same(owners)) return;
    ScratchArena scratch(arena_);
    const auto add_children = [this](Arena& arena, const ReportPart& owner, List<Part>& children) {
      owner.part.shape->add_children(reading(arena, owner.report), owner.part, children);
    };
    match_children(scratch, owners, add_children,
                   [&](std::span<const ReportPart> parts, size_t repeat) {
                     compare({outer, owners, parts, repeat});
                   });
  }

 private:
  Reading reading(Arena& scratch, size_t report) {
    return {scratch, scrubber_, report, copies_[report]};
  }

  void compare(const Place& place) {
    const Part& first = place.first();
    const bool is_noise = first.tag == Tag::kNoise;
    if (!arena_.status() || (is_noise && !wants_noise_)) return;
    if (place.parts.size() == place.owners.size() && are_same(place.parts)) return;
    if (is_noise) return add_line(place, DifferenceKind::kOther, {});

    ScratchArena scratch(arena_);
    List<ReportValue> values;
    List<ReportValue> observers;
    List<ReportPart> observed;
    const ReportPart* next = place.parts.data();
    for (const auto& [report, owner] : place.owners) {
      std::optional<std::string_view> text;
      if (next != place.parts.data() + place.parts.size() && next->report == report) {
        text = first.shape->text(reading(scratch, report), next->part);
        if (text) observed.push(scratch, *next);
        ++next;
      } else if (first.key.absent != nullptr) {
        text = first.key.absent;
      }
      if (text) values.push(scratch, {report, *text});
      observers.push(scratch, {report, text ? kObserved : kUnobserved});
    }
    if (!values.empty() && values.size() < observers.size())
      add_line(place, DifferenceKind::kNotObserved, groups_of(arena_, observers));
    const auto differs = [&](const ReportValue& each) { return each.text != values[0].text; };
    if (std::ranges::none_of(values, differs)) {
      if (observed.size() > 1) look_into(&place, observed);
      return;
    }
    const List<Group> groups = groups_of(arena_, values);
    add_line(place, DifferenceKind::kOther, groups);
    for (const Group& group : groups) {
      if (group.reports.size() > 1) look_into_group(scratch, place, observed, group);
    }
  }

  void look_into_group(Arena& scratch, const Place& place, const List<ReportPart>& observed,
                       const Group& group) {
    List<ReportPart> alike;
    for (const size_t report : group.reports) {
      const ReportPart* found = std::ranges::lower_bound(observed, report, {}, &ReportPart::report);
      if (found != observed.end() && found->report == report) alike.push(scratch, *found);
    }
    if (alike.size() > 1) look_into(&place, alike);
  }

  void add_line(const Place& place, DifferenceKind kind, const List<Group>& groups) {
    Line line{.kind = kind, .groups = groups};
    List<std::string_view> names;
    add_names(arena_, place, true, names, line);
    line.name = join(arena_, names, " ");
    if (kind != DifferenceKind::kNotObserved) line.sites.push(arena_, site_of(arena_, place));
    lines_.push(arena_, line);
  }

  Arena& arena_;
  Scrubber& scrubber_;
  std::span<Saved> copies_;
  bool wants_noise_;
  List<Line> lines_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

List<Line> find_lines(Arena& arena, Scrubber& scrubber, std::span<Saved> copies, bool wants_noise) {
  List<ReportPart> roots;
  for (size_t i = 0; i < copies.size(); ++i) roots.push(arena, {i, root_of(copies[i])});
  Walk walk(arena, scrubber, copies, wants_noise);
  if (arena.status()) walk.look_into(nullptr, roots);
  return walk.lines();
}

}  // namespace cudaprobe::comparing
