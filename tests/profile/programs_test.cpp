// Real programs on a real GPU: one with the static runtime, and PyTorch.
#include <map>

#include "tests/profile/profiled.h"
#include "tests/support/skip.h"

namespace test {
namespace {

Strings pipeline(const Strings& steps) {
  return Strings{build_path("tests/profile/pipeline")} + steps;
}

TEST_CASE("a program with the static runtime, streams, NVTX, a graph and a device reset") {
  Profiled run(pipeline({"overlap", "replay", "reset", "ticks", "sync", "reset"}));
  CHECK(run.status() == 0);
  CHECK(run.calls("void relax<256>(float*)") == 6);
  CHECK(run.calls("[CUDA memcpy HtoD]") == 6);
  CHECK(run.calls("cudaMemcpyAsync") == 12);
  CHECK(run.calls("pipeline") == 1);
  CHECK(run.calls("tick()") == 150);
}

TEST_CASE("managed memory's migrations add up") {
  Profiled run(pipeline({"migrate"}));
  REQUIRE(run.status() == 0);
  if (contains(run.notes(), "CUPTI_ERROR_UM_PROFILING_NOT_SUPPORTED")) {
    return skip_optional("CUPTI cannot profile unified memory on this system");
  }
  CHECK_LACKS(run.notes(), "unified-memory transfers are not recorded");
  for (const char* name : {"[Unified Memory Memcpy HtoD]", "[Unified Memory Memcpy DtoH]"}) {
    CHECK(run.process()["rows"].find("name", name)["bytes"].integer() == 16 << 20);
  }
}

TEST_CASE("the runtime's cudaProfilerStart, and its cudaMemcpy before _exit") {
  const Strings marked = pipeline({"ticks", "start", "ticks", "stop", "ticks", "sync"});
  Profiled run(Strings{"--profile-from-start", "off"} + marked);
  CHECK(run.calls("tick()") == 100);
  CHECK(run.calls("cudaLaunchKernel") == 100);
  CHECK(Profiled(pipeline({"ticks", "read-back", "_exit"})).calls("tick()") == 100);
}

TEST_CASE("--profile-api-trace tells the runtime's calls from the driver's") {
  const auto launches = [](const char* choice) {
    return Profiled(Strings{"--profile-api-trace", choice} + pipeline({"ticks", "sync"}))
        .calls("cudaLaunchKernel");
  };
  CHECK(launches("runtime") == 100);
  CHECK(launches("driver") == 0);
}

TEST_CASE("after a fault on the GPU, every kernel is either timed or owned up to") {
  Profiled run(pipeline({"ticks", "fault"}));
  CHECK(run.status() == 1);
  CHECK_CONTAINS(run.notes(), std::to_string(101 - run.calls("tick()")) + " GPU operation(s)");
}

TEST_CASE("PyTorch's kernels are counted as torch.profiler counts them") {
  const Strings script = {"python3", source_path("tests/profile/torch_loop.py"), "30"};
  if (run({"python3", "-c", "import importlib.util as u; exit(not u.find_spec('torch'))"}).status) {
    return skip("python3 has no PyTorch");
  }
  Profiled ours(Strings{"--profile-from-start", "off"} + script);
  const Json theirs = Json::parse(run(script + Strings{"torch-profiler"}).out)["kernels"];
  std::map<std::string, long long> expected;
  std::map<std::string, long long> counted;
  for (const std::string& name : theirs.keys()) expected[name] = theirs[name].integer();
  for (const Json& row : ours.process()["rows"]) {
    if (row["kind"].text() == "kernel") counted[row["name"].text()] = row["calls"].integer();
  }
  CHECK(expected.size() >= 5);
  CHECK((counted == expected));
  CHECK(ours.calls("step") == 30);
  CHECK(ours.calls("cudaLaunchKernel") > 0);
  CHECK(ours.calls("cudaGetDevice") == 0);
}

}  // namespace
}  // namespace test
