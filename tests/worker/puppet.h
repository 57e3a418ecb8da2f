// What the tests share with their stand-in for a worker.
#pragma once

#include "lib/model/step.h"

namespace test {

constexpr int kManyEvents = 100'000;

// Any field of text will do.
inline std::string_view& text_in(cudaprobe::Step& step) {
  return step.image;
}

}  // namespace test
