#pragma once

#include <csignal>
#include <thread>

#include "tests/support/test.h"

namespace test {

// Sends a signal to the first process that makes this call of a fake, which a fault should hold
// there.
inline std::jthread kill_at(const Machine& machine, const std::string& call, int signal) {
  machine.forget_calls();
  return std::jthread([&machine, call, signal] {
    if (eventually([&] { return !machine.calls(call).empty(); })) {
      kill(machine.calls(call)[0].pid, signal);
    }
  });
}

}  // namespace test
