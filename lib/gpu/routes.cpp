#include "lib/gpu/routes.h"

#include <algorithm>
#include <initializer_list>

#include "kernels/toolkit.h"
#include "lib/model/libraries/cuda_releases.h"

namespace cudaprobe {
namespace {

constexpr int32_t kToolkitVersion = CUDAPROBE_TOOLKIT_VERSION;  // 0 without one
constexpr std::initializer_list<int32_t> kCubinArchitectures = {CUDAPROBE_CUBIN_ARCHITECTURES};

// The header of kernels/vector_add.ptx.
constexpr Capability kPtxCapability = {5, 0};
constexpr int32_t kPtxDriverVersion = 7050;

Error unsupported(Pieces reason) {
  return make_error(CUDAPROBE_ERROR_UNSUPPORTED, reason);
}

bool has_cubin(Capability gpu) {
  return std::any_of(kCubinArchitectures.begin(), kCubinArchitectures.end(), [gpu](int32_t each) {
    return each / 10 == gpu.major && each % 10 <= gpu.minor;
  });
}

// The runtime route also carries the toolkit's own PTX, which only as new a driver can read.
bool toolkit_ptx_suits(const Target& target) {
  return target.cuda_driver_version >= kToolkitVersion &&
         std::any_of(kCubinArchitectures.begin(), kCubinArchitectures.end(), [&](int32_t each) {
           return Capability{each / 10, each % 10} <= target.capability;
         });
}

}  // namespace

Status check_route(Route route, const Target& target) {
  const Capability gpu = target.capability;
  if (route == Route::kPtx) {
    if (gpu >= kPtxCapability && target.cuda_driver_version >= kPtxDriverVersion) return {};
    return unsupported({"cudaprobe's PTX needs compute capability 5.0 and a CUDA 7.5 driver"});
  }
  if (kToolkitVersion == 0) return unsupported({"cudaprobe was built without the CUDA toolkit"});
  if (cuda_major(target.cuda_driver_version) < cuda_major(kToolkitVersion)) {
    return unsupported({"cudaprobe was built with CUDA ", cuda_major(kToolkitVersion),
                        ", which is too new for this CUDA ", cuda_major(target.cuda_driver_version),
                        " driver"});
  }
  if (has_cubin(gpu) || (route == Route::kRuntime && toolkit_ptx_suits(target))) return {};
  return unsupported({"this build of cudaprobe has no machine code for compute capability ",
                      gpu.major, '.', gpu.minor});
}

}  // namespace cudaprobe
