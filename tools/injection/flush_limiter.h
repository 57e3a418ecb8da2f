// Flushes that make the program wait, limited to a small share of its time.
#pragma once

#include <algorithm>
#include <atomic>

#include "lib/profile/flusher.h"

namespace cudaprobe {

// For a flush that the program is meant to outlive.
constexpr Duration kWaitLimit = std::chrono::milliseconds(250);

// Safe in a signal handler. Threads that race may go a little over the limit.
class FlushLimiter {
 public:
  void flush_if_allowed(Flusher& flusher) {
    const Instant start = now();
    const Instant counts_until = counts_until_;
    if (counts_until > start + kBurst * kRunPerWait) return;
    flusher.flush(kWaitLimit);
    counts_until_ = std::max(counts_until, start) + (now() - start) * kRunPerWait;
  }

 private:
  static constexpr Duration kBurst = std::chrono::milliseconds(10);
  // A wait counts against the limit for this many times its length.
  static constexpr int kRunPerWait = 200;

  std::atomic<Instant> counts_until_{};
};

}  // namespace cudaprobe
