#include <unistd.h>

#include "tests/core/common.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

double measured(const Report& report, const std::string& route, const std::string& name) {
  const Json json = Json::parse(report.render(CUDAPROBE_FORMAT_JSON));
  return json["checks"].find("route", route)["measurements"][name].number();
}

cudaprobe_outcome outcome(const Report& report, cudaprobe_route route) {
  return report.check("vector-add", 0, route).outcome;
}

}  // namespace

TEST_CASE("a healthy GPU passes by every route that the build has") {
  const Machine machine("h100");
  const ScopedEnv worker({with_fake_runtime()});
  const Report report = probe_vector_add(on(machine));
  CHECK(report.verdict() == CUDAPROBE_VERDICT_USABLE);
  CHECK(report.findings().empty());
  CHECK(outcome(report, kPtx) == CUDAPROBE_OUTCOME_PASSED);
  if (CUDAPROBE_TOOLKIT_VERSION == 0 || kHasCubins) {
    const auto expected = kHasCubins ? CUDAPROBE_OUTCOME_PASSED : CUDAPROBE_OUTCOME_SKIPPED;
    CHECK(outcome(report, kCubin) == expected);
    CHECK(outcome(report, kRuntime) == expected);
  }
  CHECK(measured(report, "ptx", "elements") == 50000);
  CHECK(report.devices().at(0).free_memory_bytes == 85017493504 - 551550976);
}

TEST_CASE("any length") {
  const Machine machine("h100");
  for (const uint64_t elements : {1, 3, 4, 5, 4096, 4097, (1 << 22) + 1}) {
    const Report report = probe_vector_add(on(machine), kPtx, elements);
    CHECK(report.verdict() == CUDAPROBE_VERDICT_USABLE);
    CHECK(measured(report, "ptx", "elements") == elements);
  }
}

TEST_CASE("a wrong bit, NaN, unwritten memory and an overrun all fail") {
  const Machine machine("h100");
  const std::pair<std::string, std::string> faults[] = {{"wrong", "element 49999 is "},
                                                        {"nan", "element 49999 is nan"},
                                                        {"nothing", "element 0 was never written"},
                                                        {"overrun", "past the end"}};
  for (const auto& [fault, detail] : faults) {
    const ScopedEnv env({"FAKE_FAULT=kernel=" + fault, with_fake_runtime()});
    const Report report = probe_vector_add(on(machine));
    CHECK(report.verdict() == CUDAPROBE_VERDICT_UNUSABLE);
    CHECK(report.cause() == "compute.wrong-result");
    CHECK_CONTAINS(report.check("vector-add", 0, kPtx).detail, detail);
    for (const auto route : {kCubin, kRuntime})
      CHECK(outcome(report, route) != CUDAPROBE_OUTCOME_PASSED);
  }
}

TEST_CASE("a fault in a later piece of a long vector fails") {
  const Machine machine("h100", {"fault = kernel=nothing,call=2"});
  const Report report = probe_vector_add(on(machine), kPtx, (1 << 22) + 8);
  CHECK_CONTAINS(report.check("vector-add", 0, kPtx).detail, "element 4194304 was never written");
}

TEST_CASE("routes fail one by one, and none passes on another's result") {
  if (!kHasCubins) return skip("this build has no cubins");
  const Machine machine("h100");
  const cudaprobe_route order[] = {kCubin, kPtx, kRuntime};
  for (int bad = 0; bad < 3; ++bad) {
    const ScopedEnv env(
        {"FAKE_FAULT=kernel=nothing,call=" + std::to_string(bad + 1), with_fake_runtime()});
    const Report report = probe_vector_add(on(machine));
    CHECK(report.verdict() == CUDAPROBE_VERDICT_UNUSABLE);
    for (int i = 0; i < 3; ++i) {
      CHECK(outcome(report, order[i]) ==
            (i == bad ? CUDAPROBE_OUTCOME_FAILED : CUDAPROBE_OUTCOME_PASSED));
    }
  }
}

TEST_CASE("without the JIT compiler only the PTX route fails") {
  const Machine machine("h100");
  const ScopedEnv env({"CUDA_DISABLE_PTX_JIT=1"});
  CHECK(probe_vector_add(on(machine), kPtx).check("vector-add", 0, kPtx).code == 223);
  if (kHasCubins)
    CHECK(probe_vector_add(on(machine), kCubin).verdict() == CUDAPROBE_VERDICT_USABLE);
}

TEST_CASE("the runtime's errors are its own, and being too new is a skip") {
  if (!kHasCubins) return skip("this build has no cubins");
  const Machine machine("h100");
  const ScopedEnv failing({"FAKE_FAULT=cudaSetDevice=999", with_fake_runtime()});
  const Report failed = probe_vector_add(on(machine));
  CHECK(failed.check("vector-add", 0, kRuntime).library == CUDAPROBE_LIBRARY_RUNTIME);
  CHECK(failed.check("vector-add", 0, kRuntime).code == 999);
  CHECK(failed.verdict() == CUDAPROBE_VERDICT_UNUSABLE);

  const ScopedEnv too_new({"FAKE_FAULT=cudaSetDevice=35"});
  const Report skipped = probe_vector_add(on(machine));
  CHECK(outcome(skipped, kRuntime) == CUDAPROBE_OUTCOME_SKIPPED);
  CHECK(skipped.verdict() == CUDAPROBE_VERDICT_USABLE);
}

TEST_CASE("what the build lacks for a GPU is a skip, never the machine's fault") {
  const Strings maxwell_on_r470 = {"cuda_version = 11040", "ptx_version = 7.4", "attribute.75 = 5"};
  for (const auto& [fixture, changes] : {std::pair<std::string, Strings>{"future", {}},
                                         {"gtx1060", {}},
                                         {"h100", maxwell_on_r470}}) {
    const Machine machine(fixture, changes);
    const ScopedEnv worker({with_fake_runtime()});
    const Report report = probe_vector_add(on(machine));
    CHECK_MESSAGE(report.verdict() == CUDAPROBE_VERDICT_USABLE, report.render());
  }
  const Machine future("future");
  const Report unproved = probe_vector_add(on(future), kCubin | kPtx);
  CHECK(outcome(unproved, kCubin) == CUDAPROBE_OUTCOME_SKIPPED);
  CHECK(unproved.verdict() == CUDAPROBE_VERDICT_UNKNOWN);
  CHECK(unproved.cause() == "compute.route-skipped");
}

TEST_CASE("a GPU too old for any route is described, and neither passed nor blamed") {
  const Output output = Machine("gt750m").cli({"vector-add", "--json"}, {with_old_driver()});
  CHECK(output.status == 3);
  CHECK(Json::parse(output.out)["verdict"].text() == "unknown");
  CHECK(Json::parse(output.out)["devices"][0]["architecture"].text() == "Kepler");
}

TEST_CASE("eight GPUs work at the same time") {
  const Machine machine("eight-gpus", {"fault = cuLaunchKernel=meet:8"});
  const Report report = probe_vector_add(on(machine), kPtx);
  CHECK(report.verdict() == CUDAPROBE_VERDICT_USABLE);
  CHECK(gpus_opened(machine).size() == 8);
}

TEST_CASE(
    "contexts are made only on the selected, visible GPUs, and a fault is charged to its own") {
  const Machine machine("eight-gpus", {"fault = kernel=wrong,gpu=1"});
  const ScopedEnv visible({"CUDA_VISIBLE_DEVICES=7,5,3,1"});
  for (const int in_process : {0, 1}) {
    in_child([&] {
      machine.forget_calls();
      const Report report =
          probe_vector_add(on(machine, {.in_process = in_process, .devices = "1,3"}), kPtx);
      REQUIRE(ids_in(report) == Strings{uuid_of(5), uuid_of(1)});
      CHECK(report.devices()[0].verdict == CUDAPROBE_VERDICT_USABLE);
      CHECK(report.devices()[1].verdict == CUDAPROBE_VERDICT_UNUSABLE);
      CHECK(gpus_opened(machine) == std::set{1, 5});
      CHECK((machine.calls("cuInit").at(0).pid == getpid()) == (in_process == 1));
    });
  }
}

TEST_CASE("a MIG instance computes") {
  const Machine machine("mig");
  CHECK(probe_vector_add(on(machine, {.devices = "MIG-00"}), kPtx).verdict() ==
        CUDAPROBE_VERDICT_USABLE);
}

TEST_CASE("a GPU that is full or held is busy, and one that is prohibited is not") {
  struct Case {
    Strings changes;
    cudaprobe_verdict verdict;
  };
  const Case cases[] = {
      {{"free_memory_bytes = 100000000"}, CUDAPROBE_VERDICT_BUSY},
      {{"free_memory_bytes = 1000", "context_bytes = 0"}, CUDAPROBE_VERDICT_BUSY},
      {{"attribute.20 = 3", "held_elsewhere = 1"}, CUDAPROBE_VERDICT_BUSY},
      {{"attribute.20 = 3"}, CUDAPROBE_VERDICT_USABLE},
      {{"attribute.20 = 2"}, CUDAPROBE_VERDICT_UNUSABLE},
  };
  for (const Case& each : cases) {
    INFO(each.changes);
    const Machine machine("h100", each.changes);
    CHECK(probe_vector_add(on(machine), kPtx).verdict() == each.verdict);
  }
}

TEST_CASE("an exclusive-mode GPU is free again when the probe returns") {
  const Machine machine("eight-gpus", {"attribute.20 = 3"});
  for (int round = 0; round < 3; ++round) {
    CHECK(probe_vector_add(on(machine), kPtx, 4).verdict() == CUDAPROBE_VERDICT_USABLE);
  }
}

TEST_CASE("a GPU shares the verdict of the cause that broke one of its routes") {
  const Machine machine("h100");
  const ScopedEnv no_jit({"CUDA_DISABLE_PTX_JIT=1"});
  const Report report = probe_vector_add(on(machine));
  CHECK(report.verdict() == CUDAPROBE_VERDICT_UNUSABLE);
  CHECK(report.devices().at(0).verdict == CUDAPROBE_VERDICT_UNUSABLE);
}

TEST_CASE("a warning about one route does not hide that a needed one never ran") {
  if (!kHasCubins) return skip("this build has no cubins");
  const Output doctor = Machine("h100").cli({"doctor", "--depth=full", "--route=runtime", "--json"},
                                            {"CUDA_DISABLE_PTX_JIT=1"});
  CHECK(doctor.status == 3);
  CHECK(Json::parse(doctor.out)["cause"].text() == "compute.route-skipped");
}
