// Reads the environment, and looks at the files that it names without loading any.
#pragma once

#include "lib/model/program/environment.h"

namespace cudaprobe {

Environment read_environment(Arena& arena, std::string_view root);

// In this process, now.
bool is_switched_on(const Switch& names);

}  // namespace cudaprobe
