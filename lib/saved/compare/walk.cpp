#include "lib/saved/compare/walk.h"

#include <tuple>

#include "lib/base/scratch_arena.h"
#include "lib/base/strings.h"
#include "lib/saved/compare/wording.h"

namespace cudaprobe::comparing {
namespace {

struct ReportPart {
  size_t report = 0;
  Part part;
};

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
  if (names_gpu) line.gpus.push(arena, *key.gpu);
  if (key.gpu && !names_gpu) names.push(arena, arena.concat({*key.gpu}));  // a MIG instance
  if (key.source != nullptr && line.sources.empty()) line.sources.push(arena, key.source);
  if (!key.name.empty() && key.name != "value" && (is_last || !goes_without_saying(key.name)))
    names.push(arena, key.name);
  if (place.repeat > 0 && key.source == nullptr)
    names.push(arena, arena.concat({'#', place.repeat + 1}));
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

  // Matches the children of these parts by their keys, and compares each.
  void look_into(const Place* outer, std::span<const ReportPart> owners) {
    ScratchArena scratch(arena_);
    const std::span<List<Part>> children = scratch.make_array<List<Part>>(owners.size());
    for (size_t i = 0; i < children.size(); ++i) {
      const auto& [report, part] = owners[i];
      part.shape->add_children(reading(scratch, report), part, children[i]);
    }
    if (!scratch.status()) return;
    const auto has_same_keys = [&](const List<Part>& each) {
      return std::ranges::equal(each, children[0], {}, key_of_part, key_of_part);
    };
    if (!std::ranges::all_of(children, has_same_keys))
      return match(scratch, outer, owners, children);

    // The usual case, and much quicker.
    const std::span<ReportPart> parts = scratch.make_array<ReportPart>(owners.size());
    for (const Indices& twins :
         classes_of(scratch, children[0].size(), [&](size_t left, size_t right) {
           return key_of_part(children[0][left]) <=> key_of_part(children[0][right]);
         })) {
      for (size_t repeat = 0; repeat < twins.size(); ++repeat) {
        for (size_t i = 0; i < parts.size(); ++i)
          parts[i] = {owners[i].report, children[i][twins[repeat]]};
        compare({outer, owners, parts, repeat});
      }
    }
  }

 private:
  static std::tuple<std::optional<uint32_t>, std::string_view> key_of_part(const Part& part) {
    return {part.key.gpu, part.key.name};
  }

  Reading reading(Arena& scratch, size_t report) {
    return {scratch, scrubber_, report, copies_[report]};
  }

  void match(Arena& scratch, const Place* outer, std::span<const ReportPart> owners,
             std::span<const List<Part>> children) {
    List<ReportPart> all;
    for (size_t i = 0; i < owners.size(); ++i) {
      for (const Part& child : children[i]) all.push(scratch, {owners[i].report, child});
    }
    const auto order = [&](size_t left, size_t right) {
      return key_of_part(all[left].part) <=> key_of_part(all[right].part);
    };
    for (const Indices& alike : classes_of(scratch, all.size(), order)) {
      List<List<ReportPart>> by_repeat;
      for (size_t i = 0, repeat = 0; i < alike.size(); ++i) {
        repeat = i > 0 && all[alike[i - 1]].report == all[alike[i]].report ? repeat + 1 : 0;
        if (repeat == by_repeat.size()) by_repeat.push(scratch, {});
        if (!scratch.status()) return;
        by_repeat[repeat].push(scratch, all[alike[i]]);
      }
      if (!scratch.status()) return;
      for (size_t i = 0; i < by_repeat.size(); ++i) compare({outer, owners, by_repeat[i], i});
    }
  }

  void compare(const Place& place) {
    const Part& first = place.first();
    const bool is_noise = first.tag == Tag::kNoise;
    if (!arena_.status() || (is_noise && !wants_noise_)) return;
    const auto is_as_first = [&](const ReportPart& each) {
      return first.shape->is_same(first.data, each.part.data);
    };
    if (place.parts.size() == place.owners.size() && std::ranges::all_of(place.parts, is_as_first))
      return;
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
