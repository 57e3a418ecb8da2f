// Reads the environment, and looks at the files that it names without loading any.
#pragma once

#include "lib/host/system_files.h"
#include "lib/model/program/environment.h"

namespace cudaprobe {

Environment read_environment(const Host& host);

// The files and folders that it will look at, of those that CUDA's variables name.
List<std::string_view> paths_in_variables(const Host& host);

}  // namespace cudaprobe
