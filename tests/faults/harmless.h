// The only failed calls after which a use may still pass, or leave something behind.
#pragma once

#include "tests/faults/sweep.h"

namespace test {

// Empty if the ending is as it should be after this call failed. `returned` is false for a crash
// or a hang.
std::string what_is_wrong(const Sweep& sweep, const Ending& ending, const std::string& call,
                          bool returned);

}  // namespace test
