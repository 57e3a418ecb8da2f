#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

#include "tests/fakes/cuda/driver.h"

namespace fake {
namespace {

std::atomic<pid_t> initializing_process = 0;
std::atomic<int> init_result = kNotInitialized;

std::vector<Device>& devices() {
  static auto* const visible = new std::vector<Device>;
  return *visible;
}

// Under WSL2 it is Windows's, behind /dev/dxg.
bool has_kernel_driver() {
  return machine().text("module_kind") != "none" ||
         access((machine().folder() + "/root/dev/dxg").c_str(), F_OK) == 0;
}

// The real driver's reservation starts here too. It is how a forked child can be recognised.
void reserve_address_range() {
  static_cast<void>(mmap(reinterpret_cast<void*>(0x200000000), 4096, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

}  // namespace

std::recursive_mutex& driver_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

bool is_initialized() {
  return init_result == kSuccess && initializing_process == getpid();
}

Device* device_at(int ordinal) {
  if (!is_initialized() || ordinal < 0 || ordinal >= std::ssize(devices())) return nullptr;
  return &devices()[ordinal];
}

int ordinal_of(const Device& device) {
  return static_cast<int>(&device - devices().data());
}

extern "C" {

int cuInit(unsigned flags) {
  if (const int error = injected_error(__func__)) return error;
  if (flags != 0) return kInvalidValue;
  if (initializing_process != 0 && initializing_process != getpid()) return kNotInitialized;
  const std::lock_guard lock(driver_mutex());
  if (initializing_process == 0) {
    initializing_process = getpid();
    load_injection_library();
    init_result = has_kernel_driver() ? enumerate(devices()) : kNoDevice;
    if (init_result == kSuccess) tell_initialized();
    if (init_result == kSuccess) reserve_address_range();
  }
  return init_result;
}

int cuDriverGetVersion(int* version) {
  if (const int error = injected_error(__func__)) return error;
  return put(version, machine().number("cuda_version"));
}

int cuDeviceGetCount(int* count) {
  return driver_call(__func__, [&] { return put(count, devices().size()); });
}
}

}  // namespace fake
