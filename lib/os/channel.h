// Connections between two processes, and waiting for them.
#pragma once

#include <span>
#include <string_view>

#include "lib/os/clock.h"
#include "lib/os/files.h"

namespace cudaprobe {

enum class Blocking : bool { kNo, kYes };

// A packet arrives whole or not at all, even from a process that is being killed. EAGAIN if it
// would have to wait and may not, and EPIPE if the other end has closed.
Status send_packet(int channel, char tag, std::string_view bytes, Blocking blocking);

// The size of the packet with its tag, which comes first, or 0 if the other end has closed.
Result<size_t> receive_packet(int channel, std::span<char> buffer, Blocking blocking);

struct Awaited {
  int descriptor = -1;  // a negative one is passed over
  bool wants_to_write = false;
  bool can_read = false;  // also at its end
};

// Returns when one is ready, at `until`, or for a signal.
Status wait_for_any(Arena& arena, std::span<Awaited> awaited, Instant until);

}  // namespace cudaprobe
