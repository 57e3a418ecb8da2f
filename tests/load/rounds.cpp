#include "tests/load/rounds.h"

namespace test {
namespace {

// Its name is one that the fake driver knows. The ballast makes a leaked module show in GPU memory.
constexpr const char* kSource = R"(
  __device__ float ballast[1 << 18];
  extern "C" __global__ void vector_add_singles(const float* a, const float* b, float* sum,
                                                unsigned long long count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    ballast[i] += NUMBER;
    if (i < count) sum[i] = a[i] + b[i];
  })";

constexpr uint32_t kBlocks = 64;
constexpr uint32_t kBlockThreads = 256;

}  // namespace

std::string nvrtc_for(const AnyGpu& gpu) {
  return gpu.fake ? install_nvrtc(*gpu.fake, "/usr/local/cuda/lib64", 13, 0, "90") : "";
}

bool round_adds(const Context& context, const std::string& nvrtc, int number) {
  const Program program(
      replaced(kSource, "NUMBER", std::to_string(number)),
      {.context = context.get(), .nvrtc_path = nvrtc.empty() ? nullptr : nvrtc.c_str()});
  const Kernel kernel(context, program.image(), "vector_add_singles");
  const uint64_t length = kBlocks * kBlockThreads - number % kBlockThreads;
  const Vectors vectors(length);
  const Memory a(context, vectors.a);
  const Memory b(context, vectors.b);
  int64_t elapsed_ns = 0;  // asking for it makes the launch create events
  CHECK(kernel.launch({.grid = {kBlocks}, .block = {kBlockThreads}}, &elapsed_ns, a.address(),
                      b.address(), a.address(), length) == kOk);
  return a.read() == vectors.sum;
}

}  // namespace test
