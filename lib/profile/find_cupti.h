// Which CUPTI a process should use. `driver_version` is cuDriverGetVersion's.
#pragma once

#include <cstdint>

#include "lib/host/system_files.h"
#include "lib/model/libraries/cupti.h"

namespace cudaprobe {

// The one that $CUDAPROBE_CUPTI names. Or else the copy that the process has loaded, since two in
// one process conflict; or one of the driver's major version; or an older one. Loads nothing.
CuptiFacts find_cupti(const Host& host, int32_t driver_version);

// In the calling process. CUDAPROBE_ERROR_UNAVAILABLE if there is none that suits.
Result<void*> open_cupti(Arena& arena, int32_t driver_version);

}  // namespace cudaprobe
