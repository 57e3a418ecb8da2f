// The one part of lib/host/ that looks at the calling process. It reads only its memory and its
// files in /proc, so it cannot block on a GPU or a mount that has hung.
#pragma once

#include "lib/model/program/process.h"

namespace cudaprobe {

ProcessView own_process_view(Arena& arena);

// But for what only its libcuda or a sandbox can say.
ProcessState own_process_state(Arena& arena, const ProcessView& view);

// Tries what cuInit needs. A worker is in its host's sandbox, and this may block, so it is for one.
List<SandboxDenial> find_sandbox_denials(Arena& arena);

}  // namespace cudaprobe
