// What the machine has for profiling.
#pragma once

#include <optional>
#include <string_view>

#include "lib/model/libraries/toolkit.h"

namespace cudaprobe {

struct CuptiFacts {
  std::optional<ToolkitLibrary> library;  // the copy that a profile would use
  std::string_view obstacle;              // why there is none, or why that one cannot work
  bool loader_finds_one = false;          // of the same major version
  bool is_for_administrators = false;     // the kernel module's RmProfilingAdminOnly
};

}  // namespace cudaprobe
