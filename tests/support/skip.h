// For a case that cannot run here: `if (...) return skip("why");`, in a child too. Unless another
// case fails, the whole program then counts as skipped.
#pragma once

#include <string>

namespace test {

// In the gpu suite of a build with -Drequire_gpu=true, this fails the case.
void skip(const std::string& reason);

// Never fails. It is for equipment that a machine which runs the gpu suite need not have.
void skip_optional(const std::string& reason);

// Meson's exit status for a skip.
constexpr int kSkipped = 77;

// For main.
enum class Skips { kAllowed, kFail };
int run_cases(int argc, char** argv, Skips skips);

}  // namespace test
