// How a wait and its workers end.
#include <dlfcn.h>
#include <sys/wait.h>

#include "tests/support/leftovers.h"
#include "tests/worker/rig.h"

using namespace cudaprobe;
using namespace test;
using namespace std::chrono_literals;

namespace {

// Live or dead. This reaps none.
bool has_child() {
  siginfo_t ended{};
  return waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0;
}

size_t thread_count() {
  return names_in("/proc/self/task").size();
}

}  // namespace

TEST_CASE("patience runs out for a silent worker, and not for one that pushes events") {
  constexpr auto kPatience = 2s;
  Rig rig;
  Worker& silent = rig.start("pause");
  Worker& talking = rig.start("trickle");
  const Instant began = now();
  rig.on_event = [&] {
    if (!silent.is_busy() && now() > began + 2 * kPatience) rig.open_gate();
  };
  REQUIRE(rig.workers.wait(began + kLongTime, kPatience));
  CHECK(result_of(silent).outcome == Outcome::kTimedOut);
  CHECK(result_of(talking).passed());
}

TEST_CASE("events do not put off the deadline") {
  Rig rig;
  Worker& talking = rig.start("trickle");
  REQUIRE(rig.workers.wait(now() + 200ms, kLongTime));
  CHECK(result_of(talking).outcome == Outcome::kTimedOut);
}

TEST_CASE("the longest timeout and patience do not wrap round") {
  Rig rig({.timeout = Duration::max()});
  Worker& worker = rig.start();
  REQUIRE(rig.workers.time_left() > 24h);
  REQUIRE(rig.workers.wait(now() + kLongTime, Duration::max()));
  CHECK(result_of(worker).passed());
}

TEST_CASE("a worker that ignores the hang-up is killed and reaped") {
  Rig rig;
  const NoLeftovers no_leftovers;
  Worker& worker = rig.start("linger");
  REQUIRE(rig.workers.wait());
  CHECK(result_of(worker).passed());
  rig.workers.end_all();
  CHECK_FALSE(has_child());
}

TEST_CASE("a worker that prints as it ends is not blocked") {
  const Scratch folder;
  Rig rig({.program = script_in(folder, R"(cat <&3; head -c 4000000 /dev/zero; : >"$GATE")")});
  rig.start();
  rig.workers.end_all();
  CHECK(exists(rig.gate()));
}

TEST_CASE("a worker that cannot be reaped in time holds nobody up, and leaves no zombie") {
  Rig rig({.timeout = 100ms});
  Worker& worker = rig.start("outlive");
  REQUIRE(rig.workers.wait(now() + kLongTime));
  REQUIRE(result_of(worker).passed());
  const Instant began = now();
  rig.workers.end_all();
  CHECK(now() - began < 5s);  // which it would wait, with no deadline
  CHECK(has_child());
  rig.open_gate();
  CHECK(eventually([] { return !has_child(); }));
}

TEST_CASE("a plugin may be unloaded while its worker has yet to be reaped") {
  const Scratch folder;
  const ScopedEnv waiting({"GATE=" + folder / "gate"});
  void* plugin = dlopen(build_path("tests/worker/plugin.so").c_str(), RTLD_NOW);
  REQUIRE(plugin != nullptr);
  const auto abandon = reinterpret_cast<bool (*)(const char*)>(dlsym(plugin, "abandon_child"));
  REQUIRE(abandon(script_in(folder, R"(until [ -e "$GATE" ]; do sleep 0.01; done)").c_str()));
  const size_t threads = thread_count();
  REQUIRE(dlclose(plugin) == 0);
  write_file(folder / "gate", "");
  CHECK(eventually([&] { return !has_child() && thread_count() < threads; }));
}
