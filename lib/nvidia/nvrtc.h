// NVIDIA's run-time compiler: the entry points that we use, all present since 11.2.
#pragma once

#include <cstddef>

#include "lib/nvidia/library.h"

namespace cudaprobe {

using NvrtcProgram = struct NvrtcProgramTag*;

namespace nvrtc_code {
constexpr int kInvalidOption = 5;
}  // namespace nvrtc_code

// X(symbol, parameters)
// clang-format off
#define NVRTC_FUNCTIONS(X)                                                             \
  X(nvrtcVersion,              (int*, int*))                                           \
  X(nvrtcGetNumSupportedArchs, (int*))                                                 \
  X(nvrtcGetSupportedArchs,    (int*))                                                 \
  X(nvrtcCreateProgram,        (NvrtcProgram*, const char*, const char*, int,          \
                                const char* const*, const char* const*))               \
  X(nvrtcDestroyProgram,       (NvrtcProgram*))                                        \
  X(nvrtcAddNameExpression,    (NvrtcProgram, const char*))                            \
  X(nvrtcCompileProgram,       (NvrtcProgram, int, const char* const*))                \
  X(nvrtcGetProgramLogSize,    (NvrtcProgram, size_t*))                                \
  X(nvrtcGetProgramLog,        (NvrtcProgram, char*))                                  \
  X(nvrtcGetCUBINSize,         (NvrtcProgram, size_t*))                                \
  X(nvrtcGetCUBIN,             (NvrtcProgram, char*))                                  \
  X(nvrtcGetPTXSize,           (NvrtcProgram, size_t*))                                \
  X(nvrtcGetPTX,               (NvrtcProgram, char*))                                  \
  X(nvrtcGetLoweredName,       (NvrtcProgram, const char*, const char**))
// clang-format on

// Made as `Nvrtc{library}`, from an open libnvrtc.
struct Nvrtc {
  void* library;

#define DECLARE(name, parameters) Function<Library::kNvrtc, int parameters> name{library, #name};
  NVRTC_FUNCTIONS(DECLARE)
#undef DECLARE
};

}  // namespace cudaprobe
