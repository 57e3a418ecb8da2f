// Calling into NVIDIA's libraries. One that has been used is never closed: its own threads and exit
// handlers would outlive it.
#pragma once

#include <string_view>

#include "lib/base/arena.h"
#include "lib/base/result.h"
#include "lib/model/names.h"
#include "lib/os/library.h"

namespace cudaprobe {

// "cuInit returned 100 (CUDA_ERROR_NO_DEVICE)"
Error nvidia_error(Library library, std::string_view function, int code);
Error library_not_found(std::string_view soname);
Error missing_function(Library library, std::string_view function);

template <Library kLibrary, class Signature>
class Function;

// One entry point that returns an error code. If the library lacks it, calling it is an error too.
template <Library kLibrary, class... Parameters>
class Function<kLibrary, int(Parameters...)> {
 public:
  using Pointer = int (*)(Parameters...);

  Function(void* library, const char* symbol)
      : symbol_(symbol), pointer_(reinterpret_cast<Pointer>(find_symbol(library, symbol))) {}

  bool exists() const { return pointer_ != nullptr; }

  Status operator()(Parameters... parameters) const {
    if (!exists()) return missing_function(kLibrary, symbol_);
    const int code = pointer_(parameters...);
    if (code != 0) return nvidia_error(kLibrary, symbol_, code);
    return {};
  }

 private:
  const char* symbol_;
  Pointer pointer_;
};

inline bool failed_with(const Status& status, int code) {
  return !status && status.error().status == CUDAPROBE_ERROR_NVIDIA && status.error().code == code;
}

}  // namespace cudaprobe
