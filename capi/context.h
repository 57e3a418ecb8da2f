// The handle that compute calls hang on.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "cudaprobe.h"
#include "lib/gpu/context.h"
#include "lib/gpu/vector_add.h"

struct cudaprobe_context {
  cudaprobe::Driver driver;
  std::optional<cudaprobe::Context> context;
  // A failure to load is kept for the calls that need these kernels.
  std::optional<cudaprobe::Result<cudaprobe::VectorAdder>> adder;
  std::atomic<size_t> owners = 1;
};

namespace cudaprobe {

// One more owner of a handle whose `_free` destroys it only for the last.
template <class Handle>
using Shared = std::unique_ptr<Handle, void (*)(Handle*)>;

template <class Handle>
Shared<Handle> share(Handle* handle, void (*release)(Handle*)) {
  ++handle->owners;
  return {handle, release};
}

// Loads into the caller the libcuda that its own loader would pick.
Result<Driver> open_driver(Arena& arena);

// Checks the handle, and makes its context current while the result lives.
Result<Context::Entered> enter(const cudaprobe_context* handle);

}  // namespace cudaprobe
