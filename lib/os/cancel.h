// A request to stop, which wakes those who wait for it.
#pragma once

#include <atomic>

#include "lib/base/result.h"

namespace cudaprobe {

class CancelToken {
 public:
  // Safe in a signal handler.
  void request();
  bool is_requested() const { return is_requested_; }

 private:
  friend class CancelWatch;

  void lock(int process);
  void unlock() { locked_by_ = 0; }

  std::atomic<bool> is_requested_ = false;
  // The process that the fields below are about. A forked child has a copy of its parent's.
  std::atomic<int> process_ = 0;
  std::atomic<int> requests_under_way_ = 0;
  // It exists only while someone watches, so an idle token costs its host no descriptor.
  std::atomic<int> descriptor_ = -1;
  std::atomic<int> locked_by_ = 0;  // guards the count, and the making and closing
  int watchers_ = 0;
};

// While it lives, a request makes a descriptor readable.
class CancelWatch {
 public:
  explicit CancelWatch(CancelToken* token) : token_(token) {}
  CancelWatch(const CancelWatch&) = delete;
  CancelWatch& operator=(const CancelWatch&) = delete;
  ~CancelWatch();

  bool is_requested() const { return token_ != nullptr && token_->is_requested(); }
  // Negative without a token. Ask is_requested() after this call, and before the wait.
  Result<int> descriptor();
  // After the descriptor was readable: a forked child holds it too, and could write to it.
  void clear_false_alarm();

 private:
  CancelToken* token_;
  int watching_in_ = 0;  // a process, once it counts among the watchers
};

}  // namespace cudaprobe
