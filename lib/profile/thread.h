// The threads that a recording adds to its host.
#pragma once

#include <pthread.h>

#include <csignal>

#include "lib/base/result.h"

namespace cudaprobe {

// It takes none of the host's signals.
inline Result<pthread_t> start_thread(void* (*run)(void*), void* argument) {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  pthread_t thread{};
  const int code = pthread_create(&thread, nullptr, run, argument);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (code != 0) return system_error(code, {"cannot start the profiler's thread"});
  return thread;
}

}  // namespace cudaprobe
