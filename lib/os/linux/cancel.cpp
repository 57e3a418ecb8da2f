#include <sched.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>

#include "lib/os/cancel.h"
#include "lib/os/linux/descriptors.h"

namespace cudaprobe {

void CancelToken::request() {
  is_requested_ = true;
  if (process_ != getpid()) return;
  const int saved_errno = errno;
  ++requests_under_way_;
  if (const int descriptor = descriptor_; descriptor >= 0) eventfd_write(descriptor, 1);
  --requests_under_way_;
  errno = saved_errno;
}

// A forked child has none of the threads that held the lock or watched, and starts afresh. With its
// parent's descriptor, each would take the other's wake-up for a false alarm.
void CancelToken::lock(int process) {
  while (locked_by_.exchange(process) == process) sched_yield();
  if (process_ == process) return;
  requests_under_way_ = 0;
  descriptor_ = -1;
  watchers_ = 0;
  process_ = process;
}

Result<int> CancelWatch::descriptor() {
  if (token_ == nullptr) return -1;
  const int process = getpid();
  if (watching_in_ == process) return token_->descriptor_.load();
  Status made;
  token_->lock(process);
  if (token_->watchers_ == 0) {
    auto event = set_aside(Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)), "eventfd");
    if (event) token_->descriptor_ = event->release();
    if (!event) made = event.error();
  }
  if (made) {
    watching_in_ = process;
    ++token_->watchers_;
  }
  token_->unlock();
  TRY(made);
  return token_->descriptor_.load();
}

void CancelWatch::clear_false_alarm() {
  if (is_requested()) return;
  eventfd_t count = 0;
  eventfd_read(token_->descriptor_, &count);
  if (is_requested()) token_->request();  // a true one came meanwhile, and others need it too
}

CancelWatch::~CancelWatch() {
  if (watching_in_ != getpid()) return;
  token_->lock(watching_in_);
  if (--token_->watchers_ == 0) {
    const Descriptor closing(token_->descriptor_.exchange(-1));
    while (token_->requests_under_way_ != 0) sched_yield();
  }
  token_->unlock();
}

}  // namespace cudaprobe
