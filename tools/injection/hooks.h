// The moments in a program's run at which its recording starts, pauses or is flushed.
#pragma once

#include "lib/profile/recorder.h"

namespace cudaprobe {

// For RecorderOptions.
void on_hook(void* user, CuptiDomain domain, uint32_t id, const void* data);

// The recorder must last as long as the process.
Status install_hooks(Recorder& into, bool unified_memory);

}  // namespace cudaprobe
