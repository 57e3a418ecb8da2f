// Whose machine and account this is, for a saved file to say or to leave out.
#pragma once

#include "lib/host/system_files.h"
#include "lib/model/observation.h"

namespace cudaprobe {

// But for the release and the time.
Origin read_origin(const Host& host);

// The part of that which takes no file, and so cannot block.
Origin origin_without_files(Arena& arena, const ProcessView& process);

}  // namespace cudaprobe
