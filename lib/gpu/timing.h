// Timing by the GPU's own clock.
#pragma once

#include "lib/base/callback.h"
#include "lib/gpu/context.h"
#include "lib/os/clock.h"

namespace cudaprobe {

// How long the GPU takes over what `enqueue` puts on the stream. Waits for it.
Result<Duration> time_on_gpu(const Context& context, CuStream stream, Callback<Status()> enqueue);

}  // namespace cudaprobe
