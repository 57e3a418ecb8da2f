// A thousand reports have only a few layouts of keys between them, so it is the layouts that are
// matched, and a report keeps no more than the addresses of its children.
#include "lib/saved/compare/match.h"

#include <utility>

#include "lib/base/scratch_arena.h"
#include "lib/saved/compare/classes.h"

namespace cudaprobe::comparing {
namespace {

constexpr size_t kRecentLayouts = 8;

using Layout = List<Part>;

struct Children {
  size_t layout = 0;
  std::span<void*> addresses;
};

struct Position {
  size_t layout = 0;
  size_t index = 0;
};

auto key_of(const Part& part) {
  return std::pair(part.key.gpu, part.key.name);
}

Children read_children(Arena& arena, const ReportPart& owner, AddChildren add_children,
                       List<Layout>& layouts) {
  ScratchArena scratch(arena);
  Layout own;
  add_children(scratch, owner, own);
  Children children{layouts.size(), arena.make_array<void*>(own.size())};
  for (size_t i = 0; i < children.addresses.size(); ++i) children.addresses[i] = own[i].data;
  for (size_t back = 1; back <= std::min(layouts.size(), kRecentLayouts); ++back) {
    if (std::ranges::equal(own, layouts[layouts.size() - back], {}, key_of, key_of))
      return {layouts.size() - back, children.addresses};
  }
  Layout lasting;
  add_children(arena, owner, lasting);
  layouts.push(arena, lasting);
  return children;
}

// For each repeat of one key, its positions by ascending layout.
List<List<Position>> by_repeat(Arena& arena, const List<Position>& all, const Indices& alike) {
  List<List<Position>> repeats;
  for (size_t i = 0, repeat = 0; i < alike.size(); ++i) {
    repeat = i > 0 && all[alike[i - 1]].layout == all[alike[i]].layout ? repeat + 1 : 0;
    if (repeat == repeats.size()) repeats.push(arena, {});
    if (!arena.status()) return {};
    repeats[repeat].push(arena, all[alike[i]]);
  }
  return repeats;
}

}  // namespace

void match_children(Arena& arena, std::span<const ReportPart> owners, AddChildren add_children,
                    VisitMatch visit) {
  List<Layout> layouts;
  const std::span<Children> children = arena.make_array<Children>(owners.size());
  for (size_t i = 0; i < children.size(); ++i)
    children[i] = read_children(arena, owners[i], add_children, layouts);
  List<Position> all;
  for (size_t layout = 0; layout < layouts.size(); ++layout) {
    for (size_t i = 0; i < layouts[layout].size(); ++i) all.push(arena, {layout, i});
  }
  if (all.empty()) return;
  const auto part_at = [&layouts](Position at) -> const Part& {
    return layouts[at.layout][at.index];
  };
  const auto order = [&](size_t left, size_t right) {
    return key_of(part_at(all[left])) <=> key_of(part_at(all[right]));
  };
  const std::span<ReportPart> parts = arena.make_array<ReportPart>(owners.size());
  for (const Indices& alike : classes_of(arena, all.size(), order)) {
    const List<List<Position>> repeats = by_repeat(arena, all, alike);
    for (size_t repeat = 0; repeat < repeats.size() && arena.status(); ++repeat) {
      size_t count = 0;
      for (size_t i = 0; i < owners.size(); ++i) {
        const Position* at =
            std::ranges::lower_bound(repeats[repeat], children[i].layout, {}, &Position::layout);
        if (at == repeats[repeat].end() || at->layout != children[i].layout) continue;
        parts[count] = {owners[i].report, part_at(*at)};
        parts[count++].part.data = children[i].addresses[at->index];
      }
      visit(parts.first(count), repeat);
    }
  }
}

}  // namespace cudaprobe::comparing
