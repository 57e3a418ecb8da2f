#include "lib/profile/trivial_calls.h"

#include <algorithm>

#include "lib/profile/translate.h"

namespace cudaprobe {
namespace {

// Not cudaSetDevice or cuKernelGetAttribute, which may make a context or load a module.
constexpr std::string_view kTrivialCalls[] = {
    "cudaGetDevice",  "cudaGetLastError", "cudaPeekAtLastError",        "cuCtxGetCurrent",
    "cuCtxGetDevice", "cuKernelGetName",  "cuDevicePrimaryCtxGetState",
};

}  // namespace

void leave_out_trivial_calls(const Cupti& cupti) {
  for (uint32_t id = 1; id < kCuptiMaxFunctions; ++id) {
    const auto is_trivial = [&](CuptiDomain domain) {
      return std::ranges::count(kTrivialCalls, function_name(cupti, domain, id)) > 0;
    };
    if (is_trivial(CuptiDomain::kRuntime)) ignore(cupti.cuptiActivityEnableRuntimeApi(id, 0));
    if (is_trivial(CuptiDomain::kDriver)) ignore(cupti.cuptiActivityEnableDriverApi(id, 0));
  }
}

}  // namespace cudaprobe
