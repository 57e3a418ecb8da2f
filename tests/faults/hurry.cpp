// Moves the host's clock on while a worker hangs. So a hang costs no time, and no deadline is short
// enough to pass before the hanging call is reached.
#include <poll.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <ctime>
#include <string>

#include "tests/fakes/fixture.h"

namespace {

constexpr int64_t kSecondNs = 1'000'000'000;
constexpr int64_t kLongestPollNs = kSecondNs / 100;
constexpr int64_t kLongestLeapNs = 15 * kSecondNs;

std::atomic<int64_t> ahead_ns = 0;

int64_t in_ns(const timespec& time) {
  return time.tv_sec * kSecondNs + time.tv_nsec;
}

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
  const int64_t shown_ns = in_ns(*time) + ahead_ns;
  *time = {shown_ns / kSecondNs, shown_ns % kSecondNs};
  return result;
}

int __wrap_ppoll(pollfd* files, nfds_t count, const timespec* timeout, const sigset_t* signals) {
  // The host would sleep until its deadline, and the hang may begin meanwhile.
  const timespec brief = {0, std::min(in_ns(*timeout), kLongestPollNs)};
  const int ready = __real_ppoll(files, count, &brief, signals);
  if (ready == 0 && a_worker_hangs()) {
    ahead_ns += std::min(in_ns(*timeout) - in_ns(brief), kLongestLeapNs);
  }
  return ready;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
