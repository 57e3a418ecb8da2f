#include "lib/saved/compare/dependence.h"

#include <array>
#include <functional>

#include "lib/base/scratch_arena.h"
#include "lib/base/sorted.h"
#include "lib/diagnosis/diagnose.h"
#include "lib/saved/validate.h"

namespace cudaprobe::comparing {
namespace {

// Bounds the time for files that differ in everything.
constexpr size_t kMostSwaps = 5000;
// Swapping many values at once can hide what one of them does, so a few are swapped one by one.
constexpr size_t kFewLines = 64;

using Pair = std::array<size_t, 2>;  // of reports
using Lines = std::span<Line* const>;

const Side* find_side(const Site& site, size_t report) {
  const Side* side = std::ranges::lower_bound(site.sides, report, {}, &Side::report);
  return side != site.sides.end() && side->report == report ? side : nullptr;
}

bool sets_apart(const Line& line, Pair pair) {
  if (line.sites.empty()) return false;
  const Side* one = find_side(line.sites[0], pair[0]);
  const Side* other = find_side(line.sites[0], pair[1]);
  if (one == nullptr || other == nullptr) return false;
  if (line.is_noise()) return !line.sites[0].part.shape->is_same(one->data, other->data);
  const auto group_of = [&line](size_t report) {
    return line.groups.find(
        [report](const Group& each) { return sorted_contains(each.reports, report); });
  };
  const Group* first = group_of(pair[0]);
  const Group* second = group_of(pair[1]);
  return first != nullptr && second != nullptr && first != second;
}

// While it lasts, each of two reports has the other's values.
class Swap {
 public:
  Swap(Arena& arena, Lines lines, Pair pair) : arena_(arena) {
    // A list that gains or loses an item is made anew, so that comes after the swaps inside it.
    // And it starts from the last item, so that the indices of the others hold.
    List<const Site*> moves;
    for (const Line* line : lines) {
      for (const Site& site : line->sites) {
        const Side* one = find_side(site, pair[0]);
        const Side* other = find_side(site, pair[1]);
        if (one->data == nullptr || other->data == nullptr) {
          moves.push(arena, &site);
        } else {
          exchange(*site.part.shape, one->data, other->data);
        }
      }
    }
    const auto holder = [pair](const Site* site) {
      const Side* one = find_side(*site, pair[0]);
      return one->data != nullptr ? one : find_side(*site, pair[1]);
    };
    std::ranges::sort(moves, std::greater(), [&](const Site* site) { return holder(site)->index; });
    for (const Site* site : moves) {
      const Side* from = holder(site);
      void* to = find_side(*site, pair[0] + pair[1] - from->report)->owner;
      if (keep(*site->owner_shape, from->owner) != nullptr &&
          keep(*site->owner_shape, to) != nullptr)
        site->owner_shape->move_item(arena, from->owner, from->index, to);
    }
  }

  Swap(const Swap&) = delete;
  Swap& operator=(const Swap&) = delete;

  ~Swap() {
    for (size_t i = kept_.size(); i-- > 0;)
      kept_[i].shape->assign(kept_[i].data, kept_[i].old_value);
  }

 private:
  struct Kept {
    const Shape* shape = nullptr;
    void* data = nullptr;
    const void* old_value = nullptr;
  };

  // Returns a copy that is put back at the end, or null if memory ran out.
  const void* keep(const Shape& shape, void* data) {
    const void* old_value = shape.clone(arena_, data);
    if (old_value != nullptr) kept_.push(arena_, {&shape, data, old_value});
    return arena_.status() ? old_value : nullptr;
  }

  void exchange(const Shape& shape, void* one, void* other) {
    const void* first = keep(shape, one);
    const void* second = keep(shape, other);
    if (first == nullptr || second == nullptr) return;
    shape.assign(one, second);
    shape.assign(other, first);
  }

  Arena& arena_;
  List<Kept> kept_;
};

// A finding that only one of the pair has.
struct Contested {
  FindingKey key;
  size_t report = 0;
  int32_t weight = 0;  // a cause has most, and then the gravest
};

class Search {
 public:
  Search(Arena& arena, std::span<const ComparedReport> reports, std::span<Saved> copies,
         std::span<const List<FindingKey>> findings)
      : arena_(arena), reports_(reports), copies_(copies), findings_(findings) {}

  void run(Pair pair, List<Line>& lines) {
    if (swaps_ >= kMostSwaps) return;
    pair_ = pair;
    ScratchArena scratch(arena_);
    contested_ = find_contested(scratch);
    List<Line*> plain;
    List<Line*> noise;
    for (Line& line : lines) {
      if (!line.finding && sets_apart(line, pair))
        (line.is_noise() ? noise : plain).push(scratch, &line);
    }
    // If a copy is judged otherwise than its report, every swap would seem to matter.
    if (!scratch.status() || swap_and_judge({}).flipped != nullptr) return;
    narrow_down(plain, kFewLines);
    narrow_down(noise, 1);
  }

 private:
  struct Effect {
    const Contested* flipped = nullptr;
    bool is_certain = true;  // not if the values make no sense in their new place
  };

  List<Contested> find_contested(Arena& arena) const {
    List<Contested> contested;
    for (const auto& [own, other] : {pair_, Pair{pair_[1], pair_[0]}}) {
      const Conclusion& conclusion = *reports_[own].conclusion;
      for (const Finding& finding : conclusion.findings) {
        const FindingKey key = key_of(conclusion, finding);
        const bool is_cause = conclusion.cause == conclusion.findings.index_of(finding);
        if (sorted_contains(findings_[other], key)) continue;
        contested.push(arena,
                       {key, own, 2 * static_cast<int32_t>(finding.severity) + (is_cause ? 1 : 0)});
      }
    }
    return contested;
  }

  Effect swap_and_judge(Lines lines) {
    ++swaps_;
    ScratchArena scratch(arena_);
    const Swap swap(scratch, lines, pair_);
    Effect effect;
    for (const size_t report : pair_) {
      const auto& [request, observation] = copies_[report];
      if (!scratch.status()) return {};
      if (const Status valid = validate(request, observation); !valid) {
        if (valid.error().status == CUDAPROBE_ERROR_OUT_OF_MEMORY) scratch.mark_failed();
        effect.is_certain = false;
        continue;
      }
      const Conclusion judged = diagnose(scratch, request, observation, rules_for(request.kind));
      if (!scratch.status()) return {};
      const List<FindingKey> keys = finding_keys(scratch, judged);
      for (const Contested& each : contested_) {
        if (sorted_contains(keys, each.key) == (each.report == report)) continue;
        if (effect.flipped == nullptr || each.weight > effect.flipped->weight)
          effect.flipped = &each;
      }
    }
    return effect;
  }

  // NOLINTNEXTLINE(misc-no-recursion): it halves the lines
  void narrow_down(Lines lines, size_t few) {
    if (lines.empty() || swaps_ >= kMostSwaps || !arena_.status()) return;
    if (lines.size() == 1 || lines.size() > few) {
      const Effect effect = swap_and_judge(lines);
      if (lines.size() == 1 && effect.flipped != nullptr) lines[0]->finding = effect.flipped->key;
      if (lines.size() == 1 || (effect.flipped == nullptr && effect.is_certain)) return;
    }
    narrow_down(lines.first(lines.size() / 2), few);
    narrow_down(lines.subspan(lines.size() / 2), few);
  }

  Arena& arena_;
  std::span<const ComparedReport> reports_;
  std::span<Saved> copies_;
  std::span<const List<FindingKey>> findings_;
  size_t swaps_ = 0;
  Pair pair_{};
  List<Contested> contested_;
};

}  // namespace

// One report speaks for all that have the same findings, and is set against one of the most usual.
void find_dependence(Arena& arena, std::span<const ComparedReport> reports, std::span<Saved> copies,
                     std::span<const List<FindingKey>> findings, List<Line>& lines) {
  const List<Indices> classes = classes_by_size(
      arena, reports.size(),
      [&](size_t left, size_t right) { return order_of(findings[left], findings[right]); });
  Search search(arena, reports, copies, findings);
  for (size_t i = 1; i < classes.size(); ++i) search.run({classes[0][0], classes[i][0]}, lines);
}

}  // namespace cudaprobe::comparing
