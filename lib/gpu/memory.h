// GPU memory, and copies.
#pragma once

#include <cstddef>
#include <utility>

#include "lib/gpu/context.h"

namespace cudaprobe {

class DeviceBuffer {
 public:
  static Result<DeviceBuffer> allocate(const Context& context, size_t bytes);

  DeviceBuffer(DeviceBuffer&& other) noexcept
      : driver_(other.driver_), address_(std::exchange(other.address_, 0)) {}
  DeviceBuffer& operator=(DeviceBuffer&&) = delete;
  ~DeviceBuffer();

  CuPointer address() const { return address_; }

 private:
  DeviceBuffer(const Driver& driver, CuPointer address) : driver_(&driver), address_(address) {}

  const Driver* driver_;
  CuPointer address_;
};

Result<uint64_t> read_free_bytes(const Context& context);

// With unified addressing, the driver's copies take host memory by its address too.
inline CuPointer address_of(const void* host_memory) {
  return reinterpret_cast<CuPointer>(host_memory);
}

// Between any two memories, on the default stream.
Status copy_and_wait(const Context& context, CuPointer to, CuPointer from, size_t bytes);

// Refuses a range that a kernel could not reach: a fault would ruin the context for its other
// users too. A range may span adjacent virtual-memory mappings, but not two cuMemAlloc blocks.
Status check_device_range(const Context& context, std::string_view name, CuPointer address,
                          size_t bytes);

}  // namespace cudaprobe
