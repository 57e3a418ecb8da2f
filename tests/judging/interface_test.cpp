// Scopes, edits, exit statuses, progress and names, as a C program gets them.
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "tests/support/report.h"

using namespace test;

namespace {

Report probe_doctor(const cudaprobe_options& options, cudaprobe_doctor_options wanted = {}) {
  wanted.size = sizeof wanted;
  return Report(
      [&](auto... outputs) { return cudaprobe_probe_doctor(&options, &wanted, outputs...); });
}

}  // namespace

TEST_CASE("the header, the library and the build state one version") {
  int major = 0, minor = 0, patch = 0;
  REQUIRE(sscanf(PROJECT_VERSION, "%d.%d.%d", &major, &minor, &patch) == 3);
  CHECK(std::string(CUDAPROBE_VERSION) == PROJECT_VERSION);
  CHECK(std::string(cudaprobe_version()) == PROJECT_VERSION);
  CHECK(CUDAPROBE_VERSION_NUMBER == 1000000 * major + 1000 * minor + patch);
}

TEST_CASE("constants have names") {
  CHECK(std::string(cudaprobe_name_of(CUDAPROBE_SET_VERDICT, CUDAPROBE_VERDICT_UNUSABLE)) ==
        "unusable");
  CHECK(std::string(cudaprobe_name_of(CUDAPROBE_SET_OUTCOME, CUDAPROBE_OUTCOME_TIMED_OUT)) ==
        "timed-out");
  CHECK(std::string(cudaprobe_name_of(CUDAPROBE_SET_ACTION, CUDAPROBE_ACTION_NONE)).empty());
  for (cudaprobe_set set = CUDAPROBE_SET_STATUS; set <= CUDAPROBE_SET_COVERAGE; ++set) {
    CHECK(cudaprobe_name_of(set, 1) != nullptr);
    CHECK(cudaprobe_name_of(set, 1000) == nullptr);
  }
  CHECK(cudaprobe_name_of(0, 1) == nullptr);
}

TEST_CASE("a fix's edits, applied in order, make the probe pass") {
  const Machine machine("h100");
  const ScopedEnv broken({"CUDA_VISIBLE_DEVICES=", "CUDA_DEVICE_ORDER=pci"});
  const Report report = probe_doctor(on(machine));
  CHECK(report.summary().exit_status == CUDAPROBE_EXIT_FAILED);
  CHECK(report.summary().scope == CUDAPROBE_SCOPE_PROCESS);
  const cudaprobe_finding cause = report.findings().at(report.summary().cause_index);
  CHECK(cause.id == report.cause());
  CHECK(cause.scope == CUDAPROBE_SCOPE_PROCESS);
  CHECK(cause.scope_name == std::to_string(getpid()));
  CHECK_CONTAINS(cause.trial_detail, "CUDA starts");

  Env changes;
  for (size_t index = 0; index < report.findings().size(); ++index) {
    const cudaprobe_finding finding = report.findings()[index];
    for (size_t i = 0; i < finding.edit_count && finding.trial == CUDAPROBE_TRIAL_PASSED; ++i) {
      const cudaprobe_edit edit = *cudaprobe_report_edit_at(report.get(), index, i);
      changes.push_back(edit.name + (edit.kind == CUDAPROBE_EDIT_SET_VARIABLE
                                         ? "=" + std::string(edit.value)
                                         : ""));
    }
    CHECK(cudaprobe_report_edit_at(report.get(), index, finding.edit_count) == nullptr);
  }
  std::ranges::sort(changes);
  CHECK(changes == Env{"CUDA_DEVICE_ORDER=PCI_BUS_ID", "CUDA_VISIBLE_DEVICES"});
  const ScopedEnv fixed(changes);
  CHECK(probe_doctor(on(machine)).verdict() == CUDAPROBE_VERDICT_USABLE);
}

TEST_CASE("a finding on a GPU has that GPU as its scope, and a warning fails only strictly") {
  const Machine machine("small-pair", {"gpu1.celsius = 88"});
  const Report report = probe_doctor(on(machine));
  const cudaprobe_finding cause = report.findings().at(report.summary().cause_index);
  CHECK(cause.scope == CUDAPROBE_SCOPE_GPU);
  CHECK(std::string(cause.scope_name) == report.devices()[1].id);
  CHECK(report.summary().exit_status == CUDAPROBE_EXIT_OK);
  CHECK(report.summary().strict_exit_status == CUDAPROBE_EXIT_FAILED);
  CHECK(report.summary().is_prediction == 0);
}

TEST_CASE("an inspection is a prediction about files") {
  const Scratch folder;
  const std::string path = folder / "app";
  write_file(path, "no binary");
  const char* paths[] = {path.c_str()};
  const cudaprobe_inspect_options wanted = {sizeof wanted, 1, paths, "sm_90"};
  const Report report(
      [&](auto... outputs) { return cudaprobe_probe_inspect(nullptr, &wanted, outputs...); });
  CHECK(report.summary().is_prediction == 1);
  CHECK(report.findings().at(0).scope == CUDAPROBE_SCOPE_FILE);
  CHECK(report.findings().at(0).scope_name == path);
}

TEST_CASE("progress names each step and its GPU, and can end a probe that has no deadline") {
  const Machine machine("small-pair");
  struct Watch {
    cudaprobe_cancel* cancel = nullptr;
    Strings steps;
    std::thread canceller;
  } watch;
  cudaprobe_options options =
      on(machine, {.timeout_ms = CUDAPROBE_NO_TIMEOUT, .user_data = &watch});
  options.on_progress = [](const cudaprobe_progress* progress, void* data) {
    Watch& seen = *static_cast<Watch*>(data);
    seen.steps.push_back(progress->activity + std::string(" ") + progress->device);
    if (seen.cancel != nullptr && seen.steps.back() == "driver-init ")
      seen.canceller = std::thread(cudaprobe_cancel_request, seen.cancel);
  };
  const Report report = probe_vector_add(options);
  CHECK(report.verdict() == CUDAPROBE_VERDICT_USABLE);
  for (const cudaprobe_device& gpu : report.devices()) {
    CHECK(std::ranges::count(watch.steps, std::string("context ") + gpu.id) == 1);
  }

  const ScopedEnv hang({"FAKE_FAULT=cuInit=hang"});
  REQUIRE(cudaprobe_cancel_create(&watch.cancel, nullptr) == CUDAPROBE_OK);
  options.cancel = watch.cancel;
  CHECK(probe_vector_add(options).failure().status == CUDAPROBE_ERROR_CANCELLED);
  watch.canceller.join();
  cudaprobe_cancel_free(watch.cancel);
  CHECK(machine.cli({"list", "--timeout", "none"}).status == 0);
}
