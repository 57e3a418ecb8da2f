#pragma once

#include <string_view>

#include "lib/checks/check_run.h"

namespace cudaprobe {

// The verified matrix multiply, by the cuBLAS at this path.
Status check_cublas(const CheckRun& run, std::string_view path, MatrixSize size);

}  // namespace cudaprobe
