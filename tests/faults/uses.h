// Each capability of the C interface, used from start to finish as a careful caller would.
#pragma once

#include <string>

#include "cudaprobe.h"

namespace test {

// What a use that met no error has to show.
struct Findings {
  std::string complaint;  // a report's cause, or a profile's first note
  std::string verdict;
  std::string text;  // all that was rendered
  std::string ids;   // of a report's findings, each after a space
};

// Throws the cudaprobe_error of the first call that fails, after freeing all that it holds, and a
// std::exception if calls that succeeded gave a wrong result.
Findings use(const std::string& name, const cudaprobe_options& options);

}  // namespace test
