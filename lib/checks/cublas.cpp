#include "lib/checks/cublas.h"

#include "lib/checks/matrix_multiply.h"
#include "lib/nvidia/cublas.h"

namespace cudaprobe {

Status check_cublas(const CheckRun& run, std::string_view path, MatrixSize size) {
  TRY_LET(library, open_library(run.arena, path));
  const Cublas cublas{library};
  CublasHandle handle = nullptr;
  TRY(cublas.create(&handle));
  // cuBLAS goes by columns, and in those terms our A × B is B × A.
  const auto multiply = [&](const Matrices& gpu) {
    const float one = 1;
    const float zero = 0;
    const auto n = static_cast<int>(gpu.n);
    const auto k = static_cast<int>(gpu.k);
    return cublas.sgemm(handle, 0, 0, n, static_cast<int>(gpu.m), k, &one, gpu.b, n, gpu.a, k,
                        &zero, gpu.c, n);
  };
  const Status status =
      check_matrix_multiply(run.arena, run.context, multiply, size, run.progress, run.check);
  ignore(cublas.destroy(handle));
  // Behind a status of cuBLAS's there may be a fault of the GPU, which the driver names.
  if (!status) TRY(run.context.driver().cuStreamSynchronize(nullptr));
  return status;
}

}  // namespace cudaprobe
