// Finds the driver's libraries and the toolkits, and reads their files without loading any.
#pragma once

#include "lib/host/system_files.h"
#include "lib/model/libraries/installation.h"
#include "lib/model/program/environment.h"

namespace cudaprobe {

Installation read_installation(const Host& host, const Environment& environment);

}  // namespace cudaprobe
