// A recording of the calling process.
#pragma once

#include <atomic>
#include <optional>
#include <string_view>

#include "lib/os/thread.h"
#include "lib/profile/profile.h"
#include "lib/profile/recorder.h"

namespace cudaprobe {

struct SessionOptions {
  bool api_calls = false;
  bool unified_memory = true;
  void (*on_activity)(void* context, const Activity& activity) = nullptr;
  void* context = nullptr;
};

class Session {
 public:
  explicit Session(const SessionOptions& options) : options_(options) {}

  // CUDA must be initialised.
  Status start(void* cupti_library);

  // Both may be called from any thread, and do nothing once the session has stopped. Nor is a range
  // added from inside the callback.
  int64_t elapsed_ns() const;
  void add_range(std::string_view name, int64_t start_ns);

  // To be called once. Like the destructor it waits for the callback, so not from inside that.
  Result<const Profile*> stop();

  bool is_inside_callback() const { return calling_back_.load() == Thread::current(); }
  // To be called from inside the callback.
  void call_back_no_more() { options_.on_activity = nullptr; }

 private:
  static void take(void* session, const Record& record, std::string_view name);

  SessionOptions options_;
  Profile profile_;
  std::atomic<bool> stopped_ = false;
  std::atomic<Thread> calling_back_{};
  std::optional<Recorder> recorder_;  // last, so that it stops before the profile goes
};

}  // namespace cudaprobe
