#include <ctime>

#include "lib/os/clock.h"

namespace cudaprobe {

Instant now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return Instant(std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec));
}

int64_t seconds_since_1970() {
  return time(nullptr);
}

}  // namespace cudaprobe
