// Streams between processes that find each other by a name. Nothing is left on a disk.
#pragma once

#include <span>
#include <string_view>

#include "lib/os/files.h"

namespace cudaprobe {

struct LocalListener {
  Descriptor socket;
  std::string_view name;  // a free one, which the system picks
};

Result<LocalListener> listen_locally(Arena& arena);

// Does not wait: the descriptor is not open if nobody is waiting. Other users are turned away.
Result<Descriptor> accept_own_user(int listener);

Result<Descriptor> connect_locally(std::string_view name);

// Both give a number of bytes, which is 0 if the stream has ended or failed. They allocate nothing.
size_t send_some(int socket, std::string_view bytes);     // waits for room
size_t receive_some(int socket, std::span<char> buffer);  // only for one that can be read

// Ends the stream after what has been sent so far.
void stop_receiving(int socket);

}  // namespace cudaprobe
