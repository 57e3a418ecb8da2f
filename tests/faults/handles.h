// The C interface's statuses as exceptions, and its handles as owners.
#pragma once

#include <memory>
#include <stdexcept>

#include "cudaprobe.h"

namespace test {

// Supplies the last argument, and throws it if the call fails.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  cudaprobe_error error{};
  const cudaprobe_status status = function(arguments..., &error);
  if (status != error.status) throw std::logic_error("the status and the error differ");
  if (status != CUDAPROBE_OK) throw cudaprobe_error(error);
}

// Supplies the last two.
template <class T, class Function, class... Arguments>
auto make(void (*release)(T*), Function function, Arguments... arguments) {
  T* made = nullptr;
  call(function, arguments..., &made);
  return std::unique_ptr<T, void (*)(T*)>(made, release);
}

}  // namespace test
