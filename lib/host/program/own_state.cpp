// What the calling process has that a freshly started worker has not, and the limits on both.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "lib/base/strings.h"
#include "lib/host/program/own_process.h"
#include "lib/host/system_files.h"
#include "lib/os/files.h"
#include "lib/os/process.h"

namespace cudaprobe {
namespace {

// Where the address range begins that cuInit reserves.
constexpr uint64_t kCudaAddress = 0x200000000;

// Fields of /proc/self/stat, numbered as proc(5) does.
constexpr int kFlagsField = 9;
constexpr int kVirtualSizeField = 23;
constexpr uint64_t kForkedWithoutExec = 0x40;

uint64_t stat_field(std::string_view stat, int number) {
  // The second field is the program's name, which may hold anything.
  stat = drop(stat, stat.rfind(')') + 1);
  for (int field = 3; field < number; ++field) next_word(stat);
  return parse_integer<uint64_t>(next_word(stat)).value_or(0);
}

// Where the no-access mapping starts that covers CUDA's address, if there is one.
std::optional<uint64_t> reservation_start(const SystemFiles& own) {
  for (std::string_view maps = own.text({"/proc/self/maps"}); !maps.empty();) {
    std::string_view line = next_field(maps, '\n');
    const auto start = parse_integer<uint64_t>(next_field(line, '-'), 16);
    const auto end = parse_integer<uint64_t>(next_field(line, ' '), 16);
    if (end <= kCudaAddress) continue;
    return start <= kCudaAddress && starts_with(line, "---") ? start : std::nullopt;
  }
  return std::nullopt;
}

bool holds_uvm(const SystemFiles& own) {
  const auto is_uvm = [&own](std::string_view number) {
    return own.link_name({"/proc/self/fd/", number}) == "nvidia-uvm";
  };
  return own.names({"/proc/self/fd"}).find(is_uvm) != nullptr;
}

}  // namespace

ProcessState own_process_state(Arena& arena, const ProcessView& view) {
  const SystemFiles own{arena, ""};
  const std::string_view stat = own.text({"/proc/self/stat"});
  ProcessState process;
  process.user = view.user;
  process.pid = getpid();
  const ResourceLimit space = read_limit(Resource::kAddressSpace);
  process.address_space_limit_bytes = space.soft;
  process.address_space_hard_limit_bytes = space.hard;
  process.address_space_used_bytes = stat_field(stat, kVirtualSizeField);
  const ResourceLimit files = read_limit(Resource::kOpenFiles);
  process.open_file_limit = files.soft;
  process.open_file_hard_limit = files.hard;

  // gVisor shows no flags at all, and then the traces of cuInit must speak alone.
  const uint64_t flags = stat_field(stat, kFlagsField);
  process.forked = (flags & kForkedWithoutExec) != 0;
  if (process.forked || flags == 0) {
    process.holds_uvm = holds_uvm(own);
    process.has_cuda_address_range = reservation_start(own) == kCudaAddress;
  }
  if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr) {
    // The mapping decides, since the option can also be compiled into the program.
    const auto start = reservation_start(own);
    process.sanitizer_blocks_cuda_range = start && *start < kCudaAddress;
    process.asan_options = view.heeded_value(kSanitizerOptions);
  }
  return process;
}

List<SandboxDenial> find_sandbox_denials(Arena& arena) {
  List<SandboxDenial> denials;
  const auto attempt = [&](SandboxedCall call, int result) {
    const Descriptor opened(result);
    const int code = opened.is_open() ? 0 : errno;
    arena.mark_failed(code);
    if (code == EACCES || code == EPERM || code == EROFS)
      denials.push(arena, {call, errno_numbered(code)});
  };
  using enum SandboxedCall;
  attempt(kNameThread, open("/proc/thread-self/comm", O_WRONLY | O_CLOEXEC));
  attempt(kReadDriverFiles, open("/proc/driver/nvidia/params", O_RDONLY | O_CLOEXEC));
  attempt(kReadUvmFiles, open("/proc/driver/nvidia-uvm", O_RDONLY | O_CLOEXEC));
  attempt(kMakeMemoryFile, memfd_create("cudaprobe", MFD_CLOEXEC));
  return denials;
}

}  // namespace cudaprobe
