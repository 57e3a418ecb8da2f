// Reads the environment, and looks at the files that it names without loading any.
#pragma once

#include "lib/host/system_files.h"
#include "lib/model/program/environment.h"

namespace cudaprobe {

Environment read_environment(const Host& host);

}  // namespace cudaprobe
