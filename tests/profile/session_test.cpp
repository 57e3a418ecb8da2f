// The C interface's profile, where CUPTI is missing, limited or misused.
#include <sys/wait.h>

#include "tests/profile/recording.h"
#include "tests/support/compute.h"

namespace test {
namespace {

std::string fake_cupti() {
  return build_path("tests/fakes/current/libcupti.so.13");
}

TEST_CASE("a kind of record that is unsupported is a note, and dropped records are counted") {
  const Machine machine("h100", {"fault = cuptiActivityConfigureUnifiedMemoryCounter=28;"
                                 "cuptiActivityEnable:2=27;record=dropped,call=1"});
  in_child([] {
    const Recording recording;
    CHECK(Context().adds(Vectors(1000)));
    REQUIRE(recording.stop() == kOk);
    const cudaprobe_profile_info& totals = *cudaprobe_profile_describe(recording.get());
    CHECK(totals.dropped_records == 1);
    CHECK(totals.note_count == 3);
    CHECK_CONTAINS(cudaprobe_profile_note_at(recording.get(), 0),
                   "unified-memory transfers are not");
    CHECK_CONTAINS(cudaprobe_profile_note_at(recording.get(), 1), "memsets are not recorded");
    CHECK(cudaprobe_profile_note_at(recording.get(), 3) == nullptr);
    CHECK_CONTAINS(recording.render(), "Warning: 1 record(s) were dropped");
    CHECK(recording.row("[CUDA memcpy DtoH]").calls == 1);
    const Json json = Json::parse(recording.render(CUDAPROBE_FORMAT_JSON));
    CHECK(json["processes"][0]["dropped_records"].integer() == 1);
    CHECK_FALSE(json["processes"][0]["cut_short"].boolean());
  });
}

TEST_CASE("a start that fails at any call leaves CUPTI free") {
  for (const std::string call :
       {"cuptiSubscribe", "cuptiActivityRegisterCallbacks", "cuptiActivityEnable:10"}) {
    const Machine machine("h100", {"fault = " + call + "=35,call=1"});
    in_child([] {
      const Failure failure = Recording().failure();
      CHECK(failure.status == CUDAPROBE_ERROR_NVIDIA);
      CHECK_CONTAINS(failure.message, "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES");
      CHECK(Recording().failure() == kOk);
    });
  }
}

TEST_CASE("a CUPTI that is missing, or too new for the driver, is refused before CUDA starts") {
  const Machine machine("h100", {"cuda_version = 12040"});
  in_child([&] {
    CHECK_CONTAINS(Recording().failure().message, "too new for a driver of CUDA 12.4");
    const ScopedEnv nowhere({"CUDAPROBE_CUPTI=" + machine.root()});
    CHECK(Recording().failure().status == CUDAPROBE_ERROR_UNAVAILABLE);
    CHECK_CONTAINS(Recording().failure().message, "CUDAPROBE_CUPTI is " + machine.root());
  });
  CHECK(machine.calls("cuInit").empty());
}

TEST_CASE("the process's own CUPTI comes first, and then the driver's major version") {
  const Machine machine("h100");
  const std::string older = machine.scratch() / "conda/lib/libcupti.so.12";
  const std::string matching = machine.scratch() / "cuda/extras/CUPTI/lib64/libcupti.so.13";
  copy_file(fake_cupti(), older);
  copy_file(fake_cupti(), matching);
  const ScopedEnv env({"CUDAPROBE_CUPTI", "VIRTUAL_ENV", "PYTHONPATH", "PATH=/nowhere",
                       "HOME=/nowhere", "CONDA_PREFIX=" + machine.scratch() / "conda",
                       "CUDA_HOME=" + machine.scratch() / "cuda"});
  for (const bool has_own : {true, false}) {
    in_child([&] {
      if (has_own) REQUIRE(dlopen(older.c_str(), RTLD_NOW) != nullptr);
      CHECK(Recording().failure() == kOk);
      const std::string maps = read_file("/proc/self/maps");
      CHECK(contains(maps, older) == has_own);
      if (has_own) CHECK_LACKS(maps, "libcupti.so.13");
    });
  }
}

TEST_CASE("misuse gets an error or nothing, never a crash") {
  const Machine machine("h100");
  in_child([] {
    CHECK(cudaprobe_profile_start(nullptr, nullptr, nullptr) == CUDAPROBE_ERROR_INVALID_ARGUMENT);
    CHECK(cudaprobe_profile_stop(nullptr, nullptr) == CUDAPROBE_ERROR_INVALID_ARGUMENT);
    CHECK(Recording({.api_calls = 2}).failure().status == CUDAPROBE_ERROR_INVALID_ARGUMENT);
    cudaprobe_profile_range_end(nullptr, "none", cudaprobe_profile_range_begin(nullptr));
    cudaprobe_profile_free(nullptr);

    const Recording recording;
    CHECK(cudaprobe_profile_describe(recording.get()) == nullptr);
    CHECK(cudaprobe_profile_row_at(recording.get(), 0) == nullptr);
    CHECK_CONTAINS(recording.render(), "has not been stopped");
    cudaprobe_profile_range_end(recording.get(), nullptr, INT64_MAX);
    cudaprobe_profile_range_end(recording.get(), "", INT64_MIN);
    CHECK(recording.stop() == kOk);
    CHECK(recording.stop() == kOk);
    cudaprobe_profile_range_end(recording.get(), "late", 0);
    CHECK(recording.row("").calls == 2);
    CHECK(recording.row("").min_ns == 0);
    CHECK(cudaprobe_profile_describe(recording.get())->row_count == 1);
    CHECK_CONTAINS(recording.render(99), "text or JSON");
  });
}

TEST_CASE("a range does nothing in a child that was forked while a record was being delivered") {
  const Machine machine("h100");
  in_child([] {
    static cudaprobe_profile* profile = nullptr;
    static int status = -1;
    const auto fork_and_end_range = [](const cudaprobe_activity* /*activity*/, void* /*data*/) {
      const pid_t child = fork();
      if (child == 0) {
        alarm(20);
        cudaprobe_profile_range_end(profile, "child", 0);
        _exit(0);
      }
      status = wait_for(child);
    };
    const Recording recording({.on_activity = fork_and_end_range});
    profile = recording.get();
    cudaprobe_profile_range_end(profile, "parent", 0);
    CHECK(status == 0);
  });
}

TEST_CASE("a forked child can free the recording and exit") {
  const Machine machine("h100");
  in_child([] {
    const Recording recording;
    const pid_t child = fork();
    if (child == 0) {
      cudaprobe_profile_free(recording.get());
      exit(0);
    }
    CHECK(wait_for(child) == 0);
    CHECK(recording.stop() == kOk);
  });
}

}  // namespace
}  // namespace test
