#include "tools/launcher/offer.h"

#include <sys/mman.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace cudaprobe {

namespace embedded {
extern const char injection[];
extern const size_t injection_size;
}  // namespace embedded

namespace {

constexpr const char* kCudaInjection = "CUDA_INJECTION64_PATH";
constexpr const char* kNvtxInjection = "NVTX_INJECTION64_PATH";

// Empty if no tool is named; PyTorch's users write "none" for that.
std::string_view injected_tool(const char* variable) {
  const char* value = getenv(variable);
  return value == nullptr || strcmp(value, "none") == 0 ? "" : value;
}

Status set_variable(Arena& arena, const char* name, std::string_view value) {
  const char* text = arena.c_string(value);
  TRY(arena.status());
  return setenv(name, text, 1) == 0 ? Status() : out_of_memory();
}

}  // namespace

// The library stays in this process's memory, and the program opens it through /proc. So there is
// nothing to install or to clean up, and a /tmp that forbids execution does not matter.
Result<Descriptor> offer_injection(Arena& arena, const Settings& settings,
                                   List<std::string_view>& notes) {
  if (const std::string_view other = injected_tool(kCudaInjection); !other.empty()) {
    return make_error(CUDAPROBE_ERROR_BUSY,
                      {kCudaInjection, " is already set, to ", other,
                       ", and CUDA loads only one such tool; unset it to profile"});
  }
  Descriptor library(memfd_create("cudaprobe-injection", MFD_CLOEXEC));
  if (!library.is_open()) return system_error(errno, {"cannot hold the injection library"});
  // A file size limit applies here too. The program must get the signal as we found it.
  const sighandler_t inherited = signal(SIGXFSZ, SIG_IGN);
  const Status written = write_all(library.get(), {embedded::injection, embedded::injection_size});
  signal(SIGXFSZ, inherited);
  if (!written) return system_error(written.error().code, {"cannot hold the injection library"});
  TRY_LET(own_folder, real_path(arena, "/proc/self"));
  const std::string_view path = arena.concat({own_folder, "/fd/", library.get()});

  TRY(set_variable(arena, kSettingsVariable, encode(arena, settings)));
  TRY(set_variable(arena, kCudaInjection, path));
  if (const std::string_view other = injected_tool(kNvtxInjection); !other.empty()) {
    notes.push(arena, arena.concat({"NVTX ranges are not recorded: ", kNvtxInjection,
                                    " is already set, to ", other}));
  } else {
    TRY(set_variable(arena, kNvtxInjection, path));
  }
  return library;
}

}  // namespace cudaprobe
