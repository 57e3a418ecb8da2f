// Where new descriptors go.
#pragma once

#include <fcntl.h>

#include <cerrno>
#include <string_view>

#include "lib/os/files.h"

namespace cudaprobe {

// A child gets its channel as 3 and, if it runs from memory, its own file as this.
constexpr int kChildImage = 4;

// Moves a new descriptor clear of the numbers that a child's are given, and of the standard
// streams, which a host may have closed and still write to. `call` made it, or left errno set.
inline Result<Descriptor> set_aside(Descriptor descriptor, std::string_view call) {
  if (!descriptor.is_open()) return system_error(errno, {call});
  if (descriptor.get() > kChildImage) return descriptor;
  Descriptor moved(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, kChildImage + 1));
  // EINVAL means that the limit on descriptors is below the number that we asked for.
  if (!moved.is_open()) return system_error(errno == EINVAL ? EMFILE : errno, {"fcntl"});
  return moved;
}

}  // namespace cudaprobe
