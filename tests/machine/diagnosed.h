// Running the doctor on a simulated machine, with or without privileges.
#pragma once

#include "tests/support/said.h"

namespace test {

// Also checks that the cause comes first.
struct Diagnosed : Said {
  explicit Diagnosed(const Output& output) : Said(output) {
    if (!cause().empty()) CHECK(cause() == faults().at(0));
  }
  explicit Diagnosed(const std::string& report) : Diagnosed(Output{0, report, ""}) {}
};

Diagnosed doctor(const Machine& machine, const Strings& options = {}, const Env& env = {});

// Starts a command without root's power to ignore a file's mode.
Strings without_privileges();
Diagnosed unprivileged_doctor(const Machine& machine, const Env& env);

// Makes a system call of this process and its children end in a seccomp action, for good.
// With `argument`, only the calls that have that value at that position.
struct Argument {
  unsigned position;
  unsigned value;
};
void filter_call(long number, unsigned action, const Argument* argument = nullptr);

inline const Strings kNoFaults;
// What the doctor says of a failure to start that no rule explains.
inline const Strings kUnsettled = {"driver.init-failed"};

}  // namespace test
