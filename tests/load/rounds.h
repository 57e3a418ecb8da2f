// A round compiles a kernel, loads it, launches it, checks its result and frees everything.
#pragma once

#include "tests/jit/support.h"

namespace test {

// The NVRTC for rounds: a fake in a simulated machine, or empty for the real machine's own.
std::string nvrtc_for(const AnyGpu& gpu);

// Whether it gave the right sum. Rounds with different numbers compile different sources.
bool round_adds(const Context& context, const std::string& nvrtc, int number);

}  // namespace test
