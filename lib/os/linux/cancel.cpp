#include <sched.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>

#include "lib/os/cancel.h"
#include "lib/os/linux/descriptors.h"

namespace cudaprobe {

void CancelToken::request() {
  const int saved_errno = errno;
  ++requests_under_way_;
  is_requested_ = true;
  if (const int descriptor = descriptor_; descriptor >= 0) eventfd_write(descriptor, 1);
  --requests_under_way_;
  errno = saved_errno;
}

Result<int> CancelWatch::descriptor() {
  if (token_ == nullptr) return -1;
  if (is_watching_) return token_->descriptor_.load();
  Status made;
  while (token_->is_locked_.exchange(true)) sched_yield();
  if (token_->watchers_ == 0) {
    auto event = set_aside(Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)), "eventfd");
    if (event) token_->descriptor_ = event->release();
    if (!event) made = event.error();
  }
  is_watching_ = static_cast<bool>(made);
  if (is_watching_) ++token_->watchers_;
  token_->is_locked_ = false;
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
  if (!is_watching_) return;
  while (token_->is_locked_.exchange(true)) sched_yield();
  if (--token_->watchers_ == 0) {
    const Descriptor closing(token_->descriptor_.exchange(-1));
    while (token_->requests_under_way_ != 0) sched_yield();
  }
  token_->is_locked_ = false;
}

}  // namespace cudaprobe
