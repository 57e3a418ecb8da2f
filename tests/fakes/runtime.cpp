// Takes the static CUDA runtime's place in a test worker: the real one cannot run on a fake driver.
#include "lib/nvidia/runtime.h"

#include <dlfcn.h>

#include "lib/nvidia/codes.h"
#include "lib/nvidia/driver.h"
#include "tests/fakes/faults.h"

namespace cudaprobe {

namespace embedded {
extern const char vector_add_cubins[];
extern const char vector_add_ptx[];
}  // namespace embedded

namespace {

Status launch(uint64_t a, uint64_t b, uint64_t sum, uint64_t elements) {
  const Driver driver{dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD)};
  CuModule module = nullptr;
  CuKernel kernel = nullptr;
  const Status loaded = driver.cuModuleLoadData(&module, embedded::vector_add_cubins);
  if (failed_with(loaded, cuda_code::kUnknown)) return loaded;
  if (!loaded) TRY(driver.cuModuleLoadData(&module, embedded::vector_add_ptx));
  TRY(driver.cuModuleGetFunction(&kernel, module, "vector_add_singles"));
  const auto blocks = static_cast<unsigned>((elements - 1) / kRuntimeThreadsPerBlock + 1);
  std::array<void*, 4> arguments = {&a, &b, &sum, &elements};
  TRY(driver.cuLaunchKernel(kernel, blocks, 1, 1, kRuntimeThreadsPerBlock, 1, 1, 0, nullptr,
                            arguments.data(), nullptr));
  return driver.cuModuleUnload(module);
}

RuntimeReply vector_add(int /*ordinal*/, uint64_t a, uint64_t b, uint64_t sum, uint64_t elements) {
  if (const int code = fake::injected_error("cudaSetDevice")) {
    return {code, "cudaSetDevice", "cudaErrorFake"};
  }
  const Status status = launch(a, b, sum, elements);
  return {status ? 0 : status.error().code, "cudaLaunchKernel", "cudaErrorFake"};
}

constexpr Runtime kRuntime = {13000, vector_add};

}  // namespace

const Runtime* linked_runtime() {
  return &kRuntime;
}

}  // namespace cudaprobe
