// Faults that are the calling process's alone. These cases run on the fakes and on real hardware.
#include "tests/machine/diagnosed.h"
#include "tests/support/build_config.h"
#include "tests/support/driver.h"
#include "tests/support/report.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

struct Host : AnyGpu {
  Diagnosed own_doctor(int32_t in_process = 0) const {
    const cudaprobe_options options = {.size = sizeof options,
                                       .in_process = in_process,
                                       .devices = "0",
                                       .root = fake ? fake->root().c_str() : nullptr};
    return Diagnosed(Report([&](auto... outputs) {
                       return cudaprobe_probe_doctor(&options, nullptr, outputs...);
                     }).render(CUDAPROBE_FORMAT_JSON));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Host, "a child forked after cuInit cannot compute, though a worker can") {
  if (SANITIZED) return skip("a sanitizer has taken the addresses that are the fake's only trace");
  in_child([&] {
    REQUIRE(cu("cuInit", 0) == 0);
    in_child([&] {
      const Diagnosed said = own_doctor();
      CHECK(said.faults() == Strings{"process.forked-after-init"});
      CHECK(said.verdict() == "unusable");
      CHECK(said.json["devices"][0]["verdict"].text() == "unusable");
      CHECK(own_doctor(1).faults() == said.faults());
      CHECK(cu("cuInit", 0) == 3);
    });
  });
}

TEST_CASE_FIXTURE(Host, "a child that starts CUDA itself is sound") {
  in_child([&] {
    enter_primary_context();
    CHECK(own_doctor().faults() == kNoFaults);
  });
}

TEST_CASE_FIXTURE(Host, "so is the child of a parent that only loaded libcuda, and it stays so") {
  in_child([&] {
    int version = 0;
    REQUIRE(cu("cuDriverGetVersion", &version) == 0);
    in_child([&] {
      CHECK(own_doctor().faults() == kNoFaults);
      in_child([] { CHECK(cu("cuInit", 0) == 0); });
    });
  });
}

#ifdef SANITIZED_HOST
TEST_CASE_FIXTURE(Host, "AddressSanitizer is a fault only while it protects its shadow gap") {
  const Strings command = Strings{SANITIZED_HOST} + (fake ? Strings{fake->root()} : Strings{});
  const Output closed = run(command, {"ASAN_OPTIONS=detect_leaks=0"});
  CHECK(Diagnosed(closed).faults() == Strings{"process.address-sanitizer"});
  CHECK(Diagnosed(closed).json["findings"][0]["trial"].text() == "not-tried");
  if (!fake) CHECK_CONTAINS(closed.err, "cuInit 2\n");

  const Output open = run(command, {"ASAN_OPTIONS=detect_leaks=0:protect_shadow_gap=0"});
  CHECK(Diagnosed(open).faults() == kNoFaults);
  CHECK_CONTAINS(open.err, "cuInit 0\n");
}

TEST_CASE_FIXTURE(Host, "a preloaded sanitizer reaches the worker, which can then try the fix") {
  std::string runtime;
  for (const std::string& line : lines(run({"ldd", SANITIZED_HOST}).out)) {
    const size_t path = line.find('/');
    if (contains(line, "libasan")) runtime = line.substr(path, line.find(" (") - path);
  }
  if (runtime.empty()) return skip("this compiler links the sanitizer statically");
  const Env env = {"LD_PRELOAD=" + runtime, "ASAN_OPTIONS=detect_leaks=0", "FAKE_FAULT=cuInit=2"};
  const Diagnosed said =
      fake ? doctor(*fake, {}, env) : Diagnosed(run({cli_path(), "--json"}, env));
  CHECK(said.faults().at(0) == "process.address-sanitizer");
  CHECK_CONTAINS(said.about(said.faults().at(0)), "detect_leaks=0:protect_shadow_gap=0");
  CHECK(said.json["findings"][0]["trial"].text() == (fake ? "failed" : "passed"));
}
#endif
