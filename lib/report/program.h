// A compiled program, as `cudaprobe jit` prints it.
#pragma once

#include "lib/base/json.h"
#include "lib/jit/compile.h"

namespace cudaprobe {

// `copies` starts with the NVRTC that compiled it. The text leaves the log out.
void write_program_text(Arena& arena, const Compilation& program, const List<NvrtcCopy>& copies,
                        Text& out);
void write_program_json(Arena& arena, const Compilation& program, const List<NvrtcCopy>& copies,
                        Text& out);

void write_nvrtc_fields(Arena& arena, const NvrtcCopy& copy, Json& json);

}  // namespace cudaprobe
