// A cancel wakes those who wait, with no timer.
#include <poll.h>

#include <atomic>
#include <csignal>
#include <list>
#include <thread>

#include "tests/support/leftovers.h"
#include "tests/worker/rig.h"

using namespace cudaprobe;
using namespace test;
using namespace std::chrono_literals;

namespace {

// A thread that waits for a worker which has fallen silent.
class Waiter {
 public:
  explicit Waiter(CancelToken& token) : rig_({.cancel = &token}) {
    rig_.start("pause");
    rig_.on_event = [this] { ++calls_; };
    thread_ = std::thread([this] {
      const Status status = rig_.workers.wait();
      was_woken_ = !status && status.error().status == CUDAPROBE_ERROR_CANCELLED &&
                   rig_.workers.time_left() > kLongTime / 2;
    });
    CHECK(eventually([this] { return calls_ == 2; }));
    std::this_thread::sleep_for(50ms);  // so that it is most likely asleep
  }

  pthread_t thread() { return thread_.native_handle(); }
  bool was_woken() {
    thread_.join();
    return was_woken_;
  }

 private:
  Rig rig_;
  std::atomic<int> calls_ = 0;
  bool was_woken_ = false;
  std::thread thread_;
};

CancelToken* token_of_handler = nullptr;

int descriptor_of(CancelWatch& watch) {
  const Result<int> descriptor = watch.descriptor();
  REQUIRE(descriptor);
  return *descriptor;
}

bool is_readable(int descriptor) {
  pollfd polled = {descriptor, POLLIN, 0};
  return poll(&polled, 1, 0) == 1;
}

size_t descriptor_count() {
  return names_in("/proc/self/fd").size();
}

}  // namespace

TEST_CASE("another thread's request wakes all who share the token") {
  const NoLeftovers no_leftovers;
  CancelToken token;
  std::list<Waiter> waiters;
  for (int i = 0; i < 8; ++i) waiters.emplace_back(token);
  token.request();
  for (Waiter& waiter : waiters) CHECK(waiter.was_woken());
}

TEST_CASE("a signal handler's request wakes a wait, on whichever thread it runs") {
  for (const bool on_waiting_thread : {true, false}) {
    CAPTURE(on_waiting_thread);
    CancelToken token;
    token_of_handler = &token;
    signal(SIGUSR1, [](int) { token_of_handler->request(); });
    Waiter waiter(token);
    pthread_kill(on_waiting_thread ? waiter.thread() : pthread_self(), SIGUSR1);
    CHECK(waiter.was_woken());
    signal(SIGUSR1, SIG_DFL);
    token_of_handler = nullptr;
  }
}

TEST_CASE("a token holds one descriptor while any probe waits on it, and none when idle") {
  const size_t idle = descriptor_count();
  CancelToken token;
  CHECK(descriptor_count() == idle);
  const auto use = [](Rig& rig) {
    rig.start();
    REQUIRE(rig.workers.wait());
    rig.workers.end_all();
  };
  {
    Rig first({.cancel = &token});
    use(first);
    {
      Rig second({.cancel = &token});
      use(second);
      CHECK(descriptor_count() == idle + 1);
    }
    CHECK(descriptor_count() == idle + 1);
  }
  CHECK(descriptor_count() == idle);
  token.request();
  CHECK(descriptor_count() == idle);
}

TEST_CASE("a forked child's request does not cancel its parent") {
  CancelToken token;
  Rig rig({.cancel = &token});
  Worker& worker = rig.start("pause");
  int calls = 0;
  rig.on_event = [&] {
    if (++calls != 2) return;
    in_child([&] { token.request(); });
    rig.open_gate();
  };
  REQUIRE(rig.workers.wait());
  CHECK(calls == 2);
  CHECK(result_of(worker).passed());
}

TEST_CASE("a forked child that watches its copy of a token has its own wake-up") {
  CancelToken token;
  CancelWatch watch(&token);
  const int parents = descriptor_of(watch);
  in_child([&] {
    CancelWatch own(&token);
    const int childs = descriptor_of(own);
    token.request();
    CHECK(is_readable(childs));
  });
  CHECK_FALSE(is_readable(parents));
  token.request();
  CHECK(is_readable(parents));
}
