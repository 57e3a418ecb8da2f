// For the tools that watch a program. The library itself never changes how a signal is handled.
#pragma once

#include <csignal>

namespace cudaprobe {

// Whatever handles or blocks the signal. Safe in a signal handler.
inline void raise_as_default(int signal) {
  ::signal(signal, SIG_DFL);
  sigset_t only{};
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
}

}  // namespace cudaprobe
