// GPU memory after many probes and many launches, on the fake driver and on hardware.
#include <atomic>
#include <cstdio>

#include "tests/load/rounds.h"
#include "tests/load/together.h"
#include "tests/support/build_config.h"
#include "tests/support/leftovers.h"

using namespace test;

namespace {

constexpr int kRepeats = SANITIZED ? 50 : 500;
constexpr int kThreads = 10;
// The driver hands out memory in pages of 2 MiB. One leaked context takes hundreds of them, and a
// buffer leaked in every round takes 15.
constexpr int64_t kSlackBytes = 4 << 20;

// How many of the calls of `attempt(number)` returned true.
template <class Attempt>
int successes_of(const Attempt& attempt) {
  std::atomic<int> successes = 0;
  together(kThreads, [&](int first) {
    for (int number = first; number < kRepeats; number += kThreads) successes += attempt(number);
  });
  return successes;
}

void print_result(const char* what, int successes, int64_t free_before, int64_t free_after) {
  std::printf("%d of %d %s passed; free GPU memory: %s bytes before, %s after\n", successes,
              kRepeats, what, std::to_string(free_before).c_str(),
              std::to_string(free_after).c_str());
  std::fflush(stdout);
}

// The kinds of thing that the fake driver has not had back. Its modules and events take no memory.
std::string unreturned() {
  return reinterpret_cast<const char* (*)()>(driver_function("cuFakeUnreturned"))();
}

struct Soak : AnyGpu {
  cudaprobe_options first_gpu() const {
    return fake ? on(*fake, {.devices = "0"}) : cudaprobe_options{.devices = "0"};
  }

  bool probe_computes() const {
    const Report report = probe_vector_add(first_gpu(), 0, 1000);
    if (report.verdict() == CUDAPROBE_VERDICT_USABLE) return true;
    FAIL_CHECK(report.render());
    return false;
  }

  // By NVML, in a worker: it counts all processes, and leaves CUDA uninitialised in this one.
  int64_t free_bytes() const {
    cudaprobe_options options = first_gpu();
    options.devices = uuid.c_str();
    return probe_list(options, true).devices().at(0).free_memory_bytes;
  }

  ScopedEnv no_call_log{{"FAKE_LOG"}};
  std::string uuid = probe_query(first_gpu()).devices().at(0).uuid;
};

}  // namespace

TEST_CASE_FIXTURE(Soak, "probes give back the GPU's memory, and the host may fork and use CUDA") {
  in_child([&] {
    REQUIRE(probe_computes());  // the driver may keep something from its first context
    const int64_t before = free_bytes();
    REQUIRE(before > 0);
    const int successes = [&] {
      const NoLeftovers no_leftovers;
      return successes_of([&](int /*number*/) { return probe_computes(); });
    }();
    CHECK(successes == kRepeats);
    // The driver may free a dead process's memory a moment later.
    const auto is_flat = [&] { return free_bytes() >= before - kSlackBytes; };
    CHECK(eventually(is_flat));
    print_result("probes", successes, before, free_bytes());

    in_child([] { CHECK(Context().adds(Vectors(1000))); });
    const Context own;
    CHECK(own.adds(Vectors(1000)));
    // The measure does see one context that stays. The fake NVML knows only its fixture.
    if (!fake) CHECK_FALSE(is_flat());
  });
}

TEST_CASE_FIXTURE(Soak, "rounds of compile, load, launch and free give back the GPU's memory") {
  const std::string nvrtc = nvrtc_for(*this);
  in_child([&] {
    // The context stays open throughout, since its end would free whatever had leaked.
    enter_primary_context();
    const Context context;
    const auto round = [&](int number) { return round_adds(context, nvrtc, number); };
    const std::string owed_before = fake ? unreturned() : "";
    together(kThreads, [&](int number) { CHECK(round(kRepeats + number)); });  // fills the pools
    const auto before = static_cast<int64_t>(free_device_bytes());
    const int successes = successes_of(round);
    const auto after = static_cast<int64_t>(free_device_bytes());
    CHECK(successes == kRepeats);
    CHECK(after >= before - kSlackBytes);
    print_result("rounds", successes, before, after);
    if (fake) CHECK(unreturned() == owed_before);

    // The measure does see memory that stays.
    const Memory kept(context, Floats(kSlackBytes));
    CHECK(static_cast<int64_t>(free_device_bytes()) < after - kSlackBytes);
  });
}
