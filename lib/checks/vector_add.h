// The verified vector add.
#pragma once

#include <cstdint>

#include "lib/checks/check_run.h"
#include "lib/gpu/context.h"
#include "lib/gpu/vector_add.h"
#include "lib/model/check.h"
#include "lib/nvidia/runtime.h"

namespace cudaprobe {

// Each adds `elements` floats in the entered context and compares them all. A wrong result is
// recorded in `check` as its outcome; any other failure is returned.

Status check_vector_add(Arena& arena, const Context& context, const VectorAdder& adder,
                        uint64_t elements, Progress progress, Check& check);

// `runtime` is null where this process has none.
Status check_runtime_vector_add(Arena& arena, const Context& context, const Runtime* runtime,
                                uint64_t elements, Progress progress, Check& check);

}  // namespace cudaprobe
