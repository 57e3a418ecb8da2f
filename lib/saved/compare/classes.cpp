#include "lib/saved/compare/classes.h"

#include <numeric>

namespace cudaprobe::comparing {

List<Indices> classes_of(Arena& arena, size_t count, Order order) {
  const std::span<size_t> sorted = arena.make_array<size_t>(count);
  std::iota(sorted.begin(), sorted.end(), size_t{0});
  std::ranges::sort(sorted, [&](size_t left, size_t right) {
    const std::strong_ordering ordering = order(left, right);
    return std::is_eq(ordering) ? left < right : std::is_lt(ordering);
  });
  List<Indices> classes;
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || std::is_neq(order(sorted[i - 1], sorted[i]))) classes.push(arena, {});
    if (!arena.status()) return {};
    classes[classes.size() - 1].push(arena, sorted[i]);
  }
  if (!arena.status()) return {};
  std::ranges::sort(classes, {}, [](const Indices& each) { return each[0]; });
  return classes;
}

List<Indices> classes_by_size(Arena& arena, size_t count, Order order) {
  List<Indices> classes = classes_of(arena, count, order);
  std::ranges::sort(classes, [](const Indices& left, const Indices& right) {
    return left.size() == right.size() ? left[0] < right[0] : left.size() > right.size();
  });
  return classes;
}

}  // namespace cudaprobe::comparing
