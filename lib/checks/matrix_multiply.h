// The verified matrix multiply.
#pragma once

#include <cstdint>

#include "lib/checks/check_run.h"
#include "lib/gpu/matrix_multiply.h"
#include "lib/model/check.h"

namespace cudaprobe {

// Past this depth, not even sums of ±1 are exact in FP32.
constexpr uint32_t kMaxMatrixSide = uint32_t{1} << 24;

// Has `multiply` queue the product of fresh random matrices on the entered context's default
// stream, and checks the product against the exact one. A wrong result is recorded in `check` as
// its outcome; any other failure is returned.
Status check_matrix_multiply(Arena& arena, const Context& context,
                             Callback<Status(const Matrices&)> multiply, MatrixSize size,
                             Progress progress, Check& check);

}  // namespace cudaprobe
