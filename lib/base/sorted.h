// A list kept in order, as a set.
#pragma once

#include <algorithm>
#include <cstring>

#include "lib/base/list.h"

namespace cudaprobe {

// Returns whether the item is new.
template <class T>
bool insert_sorted(Arena& arena, List<T>& items, const T& item) {
  const T* place = std::lower_bound(items.begin(), items.end(), item);
  if (place != items.end() && *place == item) return false;
  const auto index = static_cast<size_t>(place - items.begin());
  const size_t size = items.size();
  items.push(arena, item);
  if (items.size() == size) return true;
  // Not std::rotate, which swaps the items one by one.
  const T added = items[size];
  memmove(static_cast<void*>(items.begin() + index + 1), items.begin() + index,
          (size - index) * sizeof(T));
  items[index] = added;
  return true;
}

template <class T>
bool sorted_contains(const List<T>& items, const T& item) {
  return std::binary_search(items.begin(), items.end(), item);
}

}  // namespace cudaprobe
