// What the sweeps add to the fake driver. They install it as MACHINE/root/usr/lib/libcuda.so.1.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/fakes/cuda/kernels.h"

namespace fake {
namespace {

const char* chosen_name() noexcept {
  const char* name = std::getenv("FAKE_KERNEL_NAME");
  return name != nullptr ? name : "idle";
}

const Kernel idle(chosen_name(), [](Launch&) {}, {sizeof(int)});

// The worker of a privileged host inherits no FAKE_MACHINE. This notes what it did inherit.
__attribute__((constructor)) void find_machine() {
  Dl_info own{};
  if (std::getenv("FAKE_MACHINE") != nullptr) return;
  dladdr(reinterpret_cast<void*>(find_machine), &own);
  const std::filesystem::path machine =
      std::filesystem::path(own.dli_fname).parent_path() / "../../..";
  std::ofstream inherited(machine / "inherited", std::ios::app);
  for (char** entry = environ; *entry != nullptr; ++entry) inherited << *entry << '\n';
  setenv("FAKE_MACHINE", machine.c_str(), 1);
}

}  // namespace
}  // namespace fake
