// Flushes that make the program wait, rationed to a small share of its time.
#pragma once

#include <algorithm>
#include <atomic>

#include "lib/profile/flusher.h"

namespace cudaprobe {

// For a flush that the program is meant to outlive.
constexpr Duration kWaitLimit = std::chrono::milliseconds(250);

// Safe in a signal handler. Threads that race may overspend a little.
class Allowance {
 public:
  void flush_if_affordable(Flusher& flusher) {
    const Instant start = now();
    const Instant paid_off = paid_off_;
    if (paid_off > start + kCredit * kRepayment) return;
    flusher.flush(kWaitLimit);
    paid_off_ = std::max(paid_off, start) + (now() - start) * kRepayment;
  }

 private:
  static constexpr Duration kCredit = std::chrono::milliseconds(10);
  static constexpr int kRepayment = 200;  // a wait is paid off by this many times as long a run

  std::atomic<Instant> paid_off_{};
};

}  // namespace cudaprobe
