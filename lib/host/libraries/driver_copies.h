// Every copy of one of the driver's libraries, on the loader's path or off it.
#pragma once

#include "lib/host/system_files.h"
#include "lib/model/libraries/installation.h"
#include "lib/model/program/environment.h"

namespace cudaprobe {

DriverCopies driver_copies(const Host& host, const Environment& environment,
                           std::string_view soname);

}  // namespace cudaprobe
