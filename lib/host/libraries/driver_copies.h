// Every copy of one of the driver's libraries, on the loader's path or off it.
#pragma once

#include "lib/model/libraries/installation.h"
#include "lib/model/program/environment.h"

namespace cudaprobe {

DriverCopies driver_copies(Arena& arena, std::string_view root, const Environment& environment,
                           std::string_view soname);

}  // namespace cudaprobe
