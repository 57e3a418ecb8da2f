// Names the injection library in the environment that the program will inherit.
#pragma once

#include <string_view>

#include "lib/base/list.h"
#include "lib/os/files.h"
#include "tools/injection/protocol.h"

namespace cudaprobe {

// The descriptor must stay open while the program runs. Another tool's hold on CUDA is an error,
// and its hold on NVTX a note.
Result<Descriptor> offer_injection(Arena& arena, const Settings& settings,
                                   List<std::string_view>& notes);

}  // namespace cudaprobe
