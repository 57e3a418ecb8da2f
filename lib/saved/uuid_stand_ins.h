// Made-up digits for those of UUIDs. Stand-ins share a prefix just where the real ones do, as a
// shortened UUID in CUDA_VISIBLE_DEVICES needs.
#pragma once

#include <string_view>

#include "lib/base/list.h"
#include "lib/base/text.h"

namespace cudaprobe {

class UuidStandIns {
 public:
  explicit UuidStandIns(Arena& arena) : arena_(arena) { tree_.push(arena, {}); }

  // Both take hexadecimal digits and hyphens.
  void append(std::string_view digits, Text& out);
  // How many of the first digits are those of a UUID that has had a stand-in.
  size_t count_known(std::string_view digits) const;

 private:
  struct Digit {
    char real = 0;
    char stand_in = 0;
    List<size_t> next;
  };

  // Indices into the tree, where 0 is the root and also means none.
  size_t find(size_t after, char real) const;
  size_t add(size_t after, char real, std::string_view choices);

  Arena& arena_;
  List<Digit> tree_;
};

}  // namespace cudaprobe
