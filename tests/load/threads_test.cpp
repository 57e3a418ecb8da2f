// 64 threads at once: probing, and sharing each kind of handle.
#include <atomic>
#include <cstdio>

#include "tests/load/mixed_probes.h"
#include "tests/load/rounds.h"
#include "tests/load/together.h"
#include "tests/profile/recording.h"
#include "tests/support/leftovers.h"

using namespace test;

namespace {

constexpr int kThreads = 64;

std::shared_ptr<cudaprobe_cancel> new_token() {
  cudaprobe_cancel* cancel = nullptr;
  REQUIRE(cudaprobe_cancel_create(&cancel, nullptr) == CUDAPROBE_OK);
  return {cancel, cudaprobe_cancel_free};
}

// All that a caller can read of a report.
std::string contents_of(const Report& report) {
  std::string all = report.summary().headline;
  for (const cudaprobe_device& device : report.devices()) all += device.id;
  for (const cudaprobe_check& check : report.checks()) all += check.detail;
  for (const cudaprobe_finding& finding : report.findings()) all += finding.summary;
  for (const cudaprobe_format format :
       {CUDAPROBE_FORMAT_TEXT, CUDAPROBE_FORMAT_JSON, CUDAPROBE_FORMAT_PROMETHEUS}) {
    all += report.render(format);
  }
  return all;
}

}  // namespace

TEST_CASE("threads run every kind of probe at once, and each gets its own answer") {
  constexpr size_t kProbesEach = 3;
  const MixedMachine machine;
  const NoLeftovers no_leftovers;
  const auto never_used = new_token();
  std::atomic<int> right = 0;
  together(kThreads, [&](int thread) {
    for (size_t turn = 0; turn < kProbesEach; ++turn) {
      const ProbeKind& kind = probe_kinds()[(thread + turn) % probe_kinds().size()];
      const std::string ending = ending_of(kind.run(machine, never_used.get()));
      CHECK_MESSAGE(ending == std::string(kind.ending), std::string(kind.name));
      right += ending == kind.ending;
    }
  });
  std::printf("%d threads ran %d probes with the right ending\n", kThreads, right.load());
}

TEST_CASE("one request cancels all the probes that share its token, and no other") {
  const Machine machine("h100", {"fault = kernel=hang"});
  const NoLeftovers no_leftovers;
  const auto cancel = new_token();
  const std::jthread canceller([&] {
    const auto all_hang = [&] { return machine.calls("kernel").size() == kThreads; };
    for (int tries = 0; tries < 20 && !eventually(all_hang);) ++tries;
    CHECK(all_hang());
    CHECK(probe_query(on(machine)).cause() == "");
    cudaprobe_cancel_request(cancel.get());
  });
  together(kThreads, [&](int /*thread*/) {
    const cudaprobe_options options = {.timeout_ms = UINT64_MAX, .cancel = cancel.get()};
    CHECK(probe_vector_add(on(machine, options), CUDAPROBE_ROUTE_PTX, 100).failure().status ==
          CUDAPROBE_ERROR_CANCELLED);
  });
  for (const Call& call : machine.calls("kernel")) {
    CHECK(eventually([&] { return !is_running(call.pid); }));
  }
}

TEST_CASE("threads read and render one report") {
  const MixedMachine machine;
  const Report report = probe_vector_add(on(machine, {.devices = "0,1,2"}), 0, 100);
  REQUIRE(report.findings().size() >= 2);
  // No thread has a head start, in case something is filled in on first use.
  Strings seen(kThreads);
  together(kThreads, [&](int thread) { seen[thread] = contents_of(report); });
  CHECK(seen == Strings(kThreads, contents_of(report)));
}

TEST_CASE_FIXTURE(AnyGpu, "threads race to start CUDA, by contexts and by probes in the host") {
  in_child([&] {
    together(kThreads, [&](int thread) {
      if (thread % 2 == 0) {
        CHECK(Context().adds(Vectors(100 + thread)));
      } else {
        const auto options = on(*fake, {.in_process = 1, .timeout_ms = UINT64_MAX});
        CHECK(ending_of(probe_vector_add(options, CUDAPROBE_ROUTE_PTX, 100)) == "usable");
      }
    });
    unsigned flags = 0;
    int is_active = 1;
    CHECK(cu("cuDevicePrimaryCtxGetState", 0, &flags, &is_active) == 0);
    CHECK(is_active == 0);
  });
}

TEST_CASE_FIXTURE(AnyGpu, "threads add, compile and launch on one context and one kernel") {
  const std::string nvrtc = nvrtc_for(*this);
  in_child([&] {
    const Context context;
    const Kernel kernel(context, read_file(source_path("kernels/vector_add.ptx")),
                        "vector_add_singles");
    together(kThreads, [&](int thread) {
      const Vectors vectors(100 + thread);
      CHECK(context.adds(vectors));
      CHECK(round_adds(context, nvrtc, thread));

      const Memory a(context, vectors.a);
      const Memory b(context, vectors.b);
      // Sizes on both sides of the limit above which a kernel must opt in.
      const auto shared_bytes = static_cast<uint32_t>(thread) * 2048;
      CHECK(kernel.occupancy(256, shared_bytes).blocks > 0);
      CHECK(kernel.launch({.grid = {1}, .block = {256}, .dynamic_shared_bytes = shared_bytes},
                          nullptr, a.address(), b.address(), a.address(),
                          uint64_t{vectors.a.size()}) == kOk);
      CHECK(a.read() == vectors.sum);
      CHECK(current_context() == nullptr);
    });
  });
}

TEST_CASE_FIXTURE(AnyGpu, "the last handle to be freed, on whichever thread, ends the context") {
  in_child([] {
    std::vector<std::unique_ptr<Memory>> handles(kThreads);
    {
      const Context context;
      for (auto& handle : handles) handle = std::make_unique<Memory>(context, Floats{1, 2});
    }
    together(kThreads, [&](int thread) {
      CHECK(handles[thread]->read() == Floats{1, 2});
      handles[thread].reset();
    });
  });
  CHECK(fake->calls("cuMemFree_v2").size() == kThreads);
  CHECK(fake->calls("cuDevicePrimaryCtxRelease_v2").size() == 1);
}

TEST_CASE_FIXTURE(AnyGpu, "one recording gets the work and the ranges of all threads") {
  in_child([] {
    int kernels = 0;  // no atomic, as the callback never runs on two threads at once
    const auto count = [](const cudaprobe_activity* activity, void* total) {
      *static_cast<int*>(total) += activity->kind == CUDAPROBE_ACTIVITY_KERNEL;
    };
    const Context context;
    const Recording recording({.on_activity = count, .user_data = &kernels});
    together(kThreads, [&](int /*thread*/) {
      const int64_t begin_ns = cudaprobe_profile_range_begin(recording.get());
      CHECK(context.adds(Vectors(1024)));
      cudaprobe_profile_range_end(recording.get(), "add", begin_ns);
    });
    together(kThreads, [&](int /*thread*/) {
      CHECK(recording.stop() == kOk);
      CHECK(recording.row("add").calls == kThreads);
      CHECK_CONTAINS(recording.render(), "vector_add_quads");
    });
    CHECK(kernels == kThreads);
  });
}
