// Profiling in the calling process, through the C interface. On the fakes and on hardware.
#include <atomic>
#include <csignal>
#include <map>
#include <thread>

#include "tests/profile/recording.h"
#include "tests/support/compute.h"

namespace test {
namespace {

// The host's own CUDA code.
void spin(int launches, uint64_t nanoseconds) {
  void* module = nullptr;
  void* kernel = nullptr;
  REQUIRE(cu("cuModuleLoadData", &module, kSpinPtx) == 0);
  REQUIRE(cu("cuModuleGetFunction", &kernel, module, kSpinKernel) == 0);
  void* arguments[] = {&nanoseconds};
  for (int i = 0; i < launches; ++i) {
    REQUIRE(cu("cuLaunchKernel", kernel, 3, 2, 1, 32, 1, 1, 0, nullptr, arguments, nullptr) == 0);
  }
}

void wait_for_gpu() {
  REQUIRE(cu("cuCtxSynchronize") == 0);
}

TEST_CASE_FIXTURE(AnyGpu, "a recording has the host's own work, and can be repeated") {
  in_child([] {
    enter_primary_context();
    for (const int launches : {3, 5000, 1}) {
      spin(7, 1);  // between recordings
      wait_for_gpu();
      Recording recording({.api_calls = launches == 3});
      spin(launches, 1000);
      wait_for_gpu();
      REQUIRE(recording.stop() == kOk);
      const cudaprobe_profile_row row = recording.row(kSpinName);
      CHECK(row.kind == CUDAPROBE_ACTIVITY_KERNEL);
      CHECK(row.calls == launches);
      CHECK(row.mean_ns == row.total_ns / launches);
      CHECK((0 < row.min_ns && row.min_ns <= row.mean_ns && row.mean_ns <= row.max_ns));
      CHECK(row.share == 1);
      CHECK(recording.row("cuLaunchKernel").calls == (launches == 3 ? 3 : 0));
    }
  });
}

TEST_CASE_FIXTURE(AnyGpu, "the callback gets each record, and a range brackets its work") {
  in_child([] {
    std::map<std::string, cudaprobe_activity> seen;
    const auto keep = [](const cudaprobe_activity* activity, void* map) {
      (*static_cast<decltype(seen)*>(map))[activity->name] = *activity;
    };
    Recording recording({.api_calls = 1, .on_activity = keep, .user_data = &seen});
    enter_primary_context();
    const int64_t begin_ns = cudaprobe_profile_range_begin(recording.get());
    CHECK(Context().adds(Vectors(1000)));
    spin(1, 2000000);
    wait_for_gpu();
    std::thread(cudaprobe_profile_range_end, recording.get(), "work", begin_ns).join();
    REQUIRE(recording.stop() == kOk);

    const cudaprobe_activity& kernel = seen.at(kSpinName);
    CHECK((kernel.grid[0] == 3 && kernel.grid[1] == 2 && kernel.block[0] == 32));
    CHECK((kernel.device_ordinal == 0 && kernel.registers_per_thread > 0));
    CHECK((kernel.static_shared_bytes == 0 && kernel.dynamic_shared_bytes == 0));
    CHECK(seen.at("work").dynamic_shared_bytes == CUDAPROBE_UNKNOWN);
    CHECK((kernel.bytes == CUDAPROBE_UNKNOWN && kernel.thread_id == CUDAPROBE_UNKNOWN));
    CHECK(kernel.correlation_id == seen.at("cuLaunchKernel").correlation_id);
    CHECK(seen.at("cuLaunchKernel").thread_id == getpid());
    CHECK(seen.at("[CUDA memcpy DtoH]").bytes == 4000);
    const int64_t middle_ns = (kernel.start_ns + kernel.end_ns) / 2;
    CHECK((seen.at("work").start_ns < middle_ns && middle_ns < seen.at("work").end_ns));
    CHECK(seen.size() == cudaprobe_profile_describe(recording.get())->row_count);
  });
}

TEST_CASE_FIXTURE(
    AnyGpu, "work that is still running is waited for or noted, and spoils no later recording") {
  in_child([] {
    enter_primary_context();
    Recording first;
    spin(1, 1000000000);
    REQUIRE(first.stop() == kOk);
    CHECK(first.row(kSpinName).calls + contains(first.render(), "1 GPU operation(s) have no") == 1);
    Recording second;
    spin(2, 1);
    wait_for_gpu();
    REQUIRE(second.stop() == kOk);
    CHECK(second.row(kSpinName).calls == 2);
  });
}

TEST_CASE_FIXTURE(AnyGpu, "its own callback is refused a stop, and may free it") {
  in_child([] {
    static cudaprobe_profile* profile = nullptr;
    static std::atomic<int> calls = 0;
    static Failure refusal;
    const auto end_it = [](const cudaprobe_activity* /*activity*/, void* /*user_data*/) {
      cudaprobe_error error{};
      refusal = failure_of(cudaprobe_profile_stop(profile, &error), error);
      cudaprobe_profile_range_end(profile, "inner", cudaprobe_profile_range_begin(profile));
      cudaprobe_profile_free(profile);
      ++calls;
    };
    const cudaprobe_profile_options options{.size = sizeof options, .on_activity = end_it};
    enter_primary_context();
    for (const bool is_on_own_thread : {true, false}) {
      calls = 0;
      REQUIRE(cudaprobe_profile_start(&options, &profile, nullptr) == CUDAPROBE_OK);
      is_on_own_thread ? cudaprobe_profile_range_end(profile, "outer", 0) : spin(5, 1);
      REQUIRE(eventually([] { return calls > 0; }));
      REQUIRE(eventually([] { return Recording().failure() == kOk; }));
      CHECK(calls == 1);
      CHECK(refusal.status == CUDAPROBE_ERROR_INVALID_ARGUMENT);
      CHECK_CONTAINS(refusal.message, "its own callback");
    }
  });
}

TEST_CASE_FIXTURE(AnyGpu, "it steps aside for another tool, and gives CUPTI back") {
  in_child([] {
    Recording first;
    CHECK(Recording().failure().status == CUDAPROBE_ERROR_BUSY);
    void* cupti = loaded_cupti();
    const auto subscribe =
        reinterpret_cast<int (*)(void**, void (*)(), void*)>(dlsym(cupti, "cuptiSubscribe"));
    void* tool = nullptr;
    CHECK(subscribe(
              &tool, [] {}, nullptr) != 0);
    REQUIRE(first.stop() == kOk);
    REQUIRE(subscribe(
                &tool, [] {}, nullptr) == 0);

    const Failure refused = Recording().failure();
    CHECK(refused.status == CUDAPROBE_ERROR_BUSY);
    CHECK(refused.library == CUDAPROBE_LIBRARY_CUPTI);
    CHECK_CONTAINS(refused.message, "another profiler");
    CHECK(reinterpret_cast<int (*)(void*)>(dlsym(cupti, "cuptiUnsubscribe"))(tool) == 0);
    CHECK(Recording().failure() == kOk);
  });
}

TEST_CASE_FIXTURE(AnyGpu, "the doctor at full depth gets a record of a kernel") {
  const Strings doctor = {"doctor", "--depth", "full", "--json"};
  const Json report =
      Json::parse((fake ? fake->cli(doctor) : run(Strings{cli_path()} + doctor)).out);
  CHECK(report["checks"].find("name", "cupti-record")["outcome"].text() == "passed");
}

TEST_CASE_FIXTURE(AnyGpu, "it installs no signal handler, and a host may exit while it records") {
  in_child([] {
    const auto handlers = [] {
      std::vector<void (*)(int)> all;
      for (int signal = 1; signal < 32; ++signal) {
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        all.push_back(action.sa_handler);
      }
      return all;
    };
    const auto before = handlers();
    const Recording recording;
    enter_primary_context();
    spin(10, 1);
    REQUIRE((handlers() == before));
    exit(0);
  });
}

}  // namespace
}  // namespace test
