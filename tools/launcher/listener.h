// Receives what the processes of a launched program send.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "lib/base/callback.h"
#include "lib/os/files.h"

namespace cudaprobe {

constexpr size_t kMaxMessageBytes = size_t{128} << 10;

// What one process has sent, and the receiver has not yet used.
struct Incoming {
  std::string_view bytes;
  bool is_damaged = false;    // setting it closes the connection
  std::optional<size_t> tag;  // for the receiver, to know the process again
};

// Removes each whole message from the front of the bytes. The rest comes again, with what follows.
using Receive = Callback<Status(Incoming&)>;

class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { hang_up(); }

  // Returns the name for connect_locally.
  Result<std::string_view> listen();

  // Receives until `descriptor` can be read.
  Status receive_until(int descriptor, Receive receive);

  // Takes what has been sent so far, without waiting for processes that are still running.
  Status receive_rest(Receive receive);

  // Lets every process go on unheard.
  void hang_up();

 private:
  struct Connection;

  Status accept_all();

  Arena arena_;
  Descriptor socket_;
  List<Connection*> connections_;  // null where one has closed
};

}  // namespace cudaprobe
