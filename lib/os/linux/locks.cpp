#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>

#include "lib/os/thread.h"

namespace cudaprobe {

// In glibc and in musl, PTHREAD_MUTEX_INITIALIZER is all zeros.
static_assert(sizeof(pthread_mutex_t) <= sizeof(Mutex));
static_assert(alignof(pthread_mutex_t) <= alignof(Mutex));

void Mutex::lock() {
  pthread_mutex_lock(reinterpret_cast<pthread_mutex_t*>(native_.data()));
}

void Mutex::unlock() {
  pthread_mutex_unlock(reinterpret_cast<pthread_mutex_t*>(native_.data()));
}

// Futexes, because no timed wait of libc's is safe in a signal handler.
void wait_for_change(std::atomic<uint32_t>& word, uint32_t seen, Duration limit) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(limit);
  const timespec timeout{seconds.count(), (limit - seconds).count()};
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, seen, &timeout);
}

void wake_all(std::atomic<uint32_t>& word) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

}  // namespace cudaprobe
