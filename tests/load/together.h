#pragma once

#include <exception>
#include <latch>
#include <thread>
#include <vector>

#include "tests/support/test.h"

namespace test {

// Calls `body(index)` on `count` threads, which all start at one moment, and waits for them.
template <class Body>
void together(int count, const Body& body) {
  std::latch ready(count);
  const auto guarded = [&](int index) {
    ready.arrive_and_wait();
    try {
      body(index);
    } catch (const std::exception& exception) {
      FAIL_CHECK(std::string(exception.what()));
    } catch (const doctest::detail::TestFailureException&) {  // a REQUIRE, which has been counted
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int index = 0; index < count; ++index) threads.emplace_back(guarded, index);
}

}  // namespace test
