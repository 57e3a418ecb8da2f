// A setuid, setgid or file-capability host gets its environment from someone with fewer rights.
#pragma once

#include <string_view>
#include "lib/os/process.h"

namespace cudaprobe {

// Whether this variable counts here, and may be passed on to a worker. In a privileged host only
// those do that pick GPUs or set one of the driver's switches, and so name no file.
bool is_heeded(std::string_view name);

// getenv for a variable that counts, and otherwise null.
const char* heeded_value(const char* name);

}  // namespace cudaprobe
