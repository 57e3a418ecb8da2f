// The calling process and thread.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <string_view>

#include "lib/base/strings.h"
#include "lib/os/files.h"

namespace cudaprobe {

inline uint32_t this_thread() {
  return static_cast<uint32_t>(syscall(SYS_gettid));  // glibc has gettid only from 2.30
}

// Whatever handles or blocks the signal. Safe in a signal handler.
inline void raise_as_default(int signal) {
  ::signal(signal, SIG_DFL);
  sigset_t only{};
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
}

// Empty without /proc.
inline std::string_view command_line(Arena& arena) {
  const Result<std::string_view> words = read_file(arena, "/proc/self/cmdline");
  return words ? trim(join(arena, split(arena, *words, '\0'), " ")) : "";
}

}  // namespace cudaprobe
