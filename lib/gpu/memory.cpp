#include "lib/gpu/memory.h"

#include <optional>

#include "lib/gpu/devices.h"
#include "lib/nvidia/codes.h"

namespace cudaprobe {
namespace {

// Nothing for kinds of memory whose extent the driver does not tell.
std::optional<CuPointer> end_of_mapping(const Driver& driver, CuPointer address) {
  CuPointer start = 0;
  size_t bytes = 0;
  if (!driver.cuMemGetAddressRange(&start, &bytes, address) || start + bytes <= address) return {};
  return start + bytes;
}

// True of what cuMemAlloc gives. An array in memory that its owner maps may span many mappings.
bool is_whole_allocation(const Driver& driver, CuPointer address) {
  unsigned capable = 0;
  return driver.cuPointerGetAttribute(&capable, kPointerAttributeIsLegacyIpcCapable, address) &&
         capable != 0;
}

}  // namespace

Result<DeviceBuffer> DeviceBuffer::allocate(const Context& context, size_t bytes) {
  CuPointer address = 0;
  TRY(context.driver().cuMemAlloc(&address, bytes));
  return DeviceBuffer(context.driver(), address);
}

DeviceBuffer::~DeviceBuffer() {
  if (address_ != 0) ignore(driver_->cuMemFree(address_));
}

Result<uint64_t> read_free_bytes(const Context& context) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  TRY(context.driver().cuMemGetInfo(&free_bytes, &total_bytes));
  return free_bytes;
}

Status copy_and_wait(const Context& context, CuPointer to, CuPointer from, size_t bytes) {
  TRY(context.driver().cuMemcpyAsync(to, from, bytes, nullptr));
  return context.driver().cuStreamSynchronize(nullptr);
}

Status check_device_range(const Context& context, std::string_view name, CuPointer address,
                          size_t bytes) {
  const Driver& driver = context.driver();
  const CuPointer last = address + bytes - 1;
  for (CuPointer at = address;;) {
    unsigned type = 0;
    const Status known = driver.cuPointerGetAttribute(&type, kPointerAttributeMemoryType, at);
    if (failed_with(known, cuda_code::kInvalidValue)) {
      // Some GPUs reach all of the process's memory, including what CUDA has never heard of.
      const auto reaches_all = read_attribute(driver, context.device(), "pageable_memory_access");
      if (reaches_all && *reaches_all != 0) return {};
      return invalid_argument({name, at == address ? " does not point to" : " runs past the end of",
                               " memory that the GPU can reach"});
    }
    TRY(known);
    const std::optional<CuPointer> end = end_of_mapping(driver, at);
    if (at == last || end > last) return {};
    if (end && is_whole_allocation(driver, at)) {
      return invalid_argument({name, " runs past the end of its allocation"});
    }
    at = end.value_or(last);
  }
}

}  // namespace cudaprobe
