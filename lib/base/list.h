// A growing array inside an arena.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "lib/base/arena.h"

namespace cudaprobe {

// A list is a plain value. Its copies share their items, but a push to one never shows in another.
// If the arena has run out, a push is dropped, so never assume that one made the list non-empty.
template <class T>
class List {
 public:
  List() = default;
  // A copy has no room to spare, so its first push moves it.
  List(const List& other) : storage_(other.storage_.data(), other.size_), size_(other.size_) {}
  List& operator=(const List& other) {
    storage_ = {other.storage_.data(), other.size_};
    size_ = other.size_;
    return *this;
  }

  void push(Arena& arena, const T& item) {
    if (size_ == storage_.size()) {
      const std::span<T> grown = arena.make_array<T>(std::max<size_t>(4, 2 * size_));
      if (grown.empty()) return;
      std::copy(begin(), end(), grown.begin());
      storage_ = grown;
    }
    storage_[size_++] = item;
  }

  void push_all(Arena& arena, std::span<const T> items) {
    for (const T& item : items) push(arena, item);
  }

  // The first item that matches, or null.
  template <class Predicate>
  const T* find(Predicate matches) const {
    const T* found = std::find_if(begin(), end(), matches);
    return found == end() ? nullptr : found;
  }

  // Of one of this list's own items.
  size_t index_of(const T& item) const { return static_cast<size_t>(&item - begin()); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return storage_.data(); }
  T* end() { return begin() + size_; }
  const T* begin() const { return storage_.data(); }
  const T* end() const { return begin() + size_; }
  T& operator[](size_t index) { return storage_[index]; }
  const T& operator[](size_t index) const { return storage_[index]; }

 private:
  std::span<T> storage_;
  size_t size_ = 0;
};

}  // namespace cudaprobe
