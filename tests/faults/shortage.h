// Makes the library run short of one thing, once. The linker sends its requests to shortage.cpp.
//
//   SHORTAGE_COUNTS=FILE   holds a Counts, which a host and its workers share
//   SHORTAGE=KIND:N        refuses the Nth request of that kind, counted over all of them
#pragma once

#include <array>
#include <cstddef>

namespace test {

enum class Resource {
  kHeap,
  // An arena seldom asks the heap, but any request may be the one that makes it.
  kArena,
  kSystem,  // descriptors, processes and threads
};

struct Counts {
  std::array<long, 3> requests;
  long refusals;
};

// What the library has taken from this process's heap and not given back.
size_t heap_blocks_held();

}  // namespace test
