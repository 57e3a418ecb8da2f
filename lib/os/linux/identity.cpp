// Who is calling: the process, its command and the thread.
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/strings.h"
#include "lib/os/files.h"
#include "lib/os/process.h"
#include "lib/os/thread.h"

namespace cudaprobe {

uint32_t own_process_id() {
  return static_cast<uint32_t>(getpid());
}

uint32_t own_thread_id() {
  return static_cast<uint32_t>(syscall(SYS_gettid));  // glibc has gettid only from 2.30
}

std::string_view own_command_line(Arena& arena) {
  const Result<std::string_view> words = read_file(arena, "/proc/self/cmdline");
  return words ? trim(join(arena, split(arena, *words, '\0'), " ")) : "";
}

}  // namespace cudaprobe
