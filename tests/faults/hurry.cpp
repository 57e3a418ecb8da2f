// Moves the host's clock on while a worker hangs. So a hang costs no time, and no deadline is short
// enough to pass before the hanging call is reached.
#include <poll.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <string>

#include "tests/fakes/fixture.h"

namespace {

constexpr time_t kSecondsPerQuietPoll = 15;

std::atomic<time_t> seconds_ahead = 0;

bool a_worker_hangs() {
  if (fake::variable("FAKE_FAULT").find("=hang") == std::string::npos) return false;
  const std::string log = "\n" + fake::file_contents(fake::variable("FAKE_LOG"));
  const size_t struck = log.find(" struck ");
  return struck != std::string::npos &&
         kill(std::stoi(log.substr(log.rfind('\n', struck))), 0) == 0;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" {

int __real_clock_gettime(clockid_t clock, timespec* time);
int __real_ppoll(pollfd* files, nfds_t count, const timespec* timeout, const sigset_t* signals);

int __wrap_clock_gettime(clockid_t clock, timespec* time) {
  const int result = __real_clock_gettime(clock, time);
  time->tv_sec += seconds_ahead;
  return result;
}

int __wrap_ppoll(pollfd* files, nfds_t count, const timespec* timeout, const sigset_t* signals) {
  const int ready = __real_ppoll(files, count, timeout, signals);
  if (ready == 0 && a_worker_hangs()) seconds_ahead += kSecondsPerQuietPoll;
  return ready;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
