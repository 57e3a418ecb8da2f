#include "lib/os/thread.h"

#include <pthread.h>

#include <bit>
#include <csignal>

namespace cudaprobe {

Result<Thread> Thread::start(const ThreadOptions& options, void* (*run)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (options.stack_bytes != 0) pthread_attr_setstacksize(&attributes, options.stack_bytes);
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  if (options.takes_crashes) {
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&blocked, fault);
  }
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread{};
  const int code = pthread_create(&thread, &attributes, run, argument);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  if (code != 0) return system_error(code, {"cannot start ", options.name});
  return Thread(std::bit_cast<uintptr_t>(thread));
}

Thread Thread::current() {
  return Thread(std::bit_cast<uintptr_t>(pthread_self()));
}

void Thread::join() const {
  pthread_join(std::bit_cast<pthread_t>(handle_), nullptr);
}

void Thread::detach() const {
  pthread_detach(std::bit_cast<pthread_t>(handle_));
}

}  // namespace cudaprobe
