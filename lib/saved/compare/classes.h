// Sorts things, known by their indices, into classes of equal ones.
#pragma once

#include <algorithm>
#include <compare>

#include "lib/base/callback.h"
#include "lib/base/list.h"

namespace cudaprobe::comparing {

using Indices = List<size_t>;
using Order = Callback<std::strong_ordering(size_t, size_t)>;

// In the order of their first members. None is empty, and there are none if memory ran out.
List<Indices> classes_of(Arena& arena, size_t count, Order order);

// The same, but a larger class comes before a smaller one.
List<Indices> classes_by_size(Arena& arena, size_t count, Order order);

template <class T>
std::strong_ordering order_of(const List<T>& left, const List<T>& right) {
  return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(),
                                                right.end());
}

}  // namespace cudaprobe::comparing
