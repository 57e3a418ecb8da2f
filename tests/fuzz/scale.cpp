// Ten times the usual size gives the right answers. tests/benchmarks/scale.cpp has what it costs.
#include "tests/fuzz/large.h"
#include "tests/support/test.h"

namespace {

using namespace test;

Json report_of(const Machine& machine, const Strings& arguments, const Env& env = {}) {
  return Json::parse(machine.cli(arguments + Strings{"--json"}, env).out);
}

}  // namespace

TEST_CASE("80 GPUs are listed, paired and judged one by one") {
  const Machine machine("small", large::gpus(80));
  Strings uuids;
  for (int gpu = 0; gpu < 80; ++gpu) uuids.push_back(large::uuid_of(gpu));
  CHECK(report_of(machine, {"list"})["devices"].each("uuid") == uuids);

  const Json query = report_of(machine, {"query"});
  CHECK(query["devices"].each("uuid") == uuids);
  CHECK(query["peers"].size() == 80 * 79);
  for (const Json& peer : query["peers"]) {
    const auto group = [&](const char* end) { return std::stoi(peer[end].text().substr(4)) / 4; };
    REQUIRE(peer["accessible"].boolean() == (group("from") == group("to")));
  }

  const Json doctor =
      report_of(machine, {"doctor", "--timeout", "280"}, {"FAKE_FAULT=kernel=wrong,gpu=77"});
  Strings verdicts(80, "usable");
  verdicts[77] = "unusable";
  CHECK(doctor["devices"].each("verdict") == verdicts);
  CHECK(doctor["cause"].text() == "compute.wrong-result");
}

TEST_CASE("a mask of any length is read to its end") {
  const Machine machine("small", large::gpus(200));
  const std::string all = large::numbered("", 200, ',');
  const auto with_mask = [&](const std::string& mask) {
    return report_of(machine, {"environment"}, {"CUDA_VISIBLE_DEVICES=" + mask});
  };
  CHECK(with_mask(all)["findings"].size() == 0);
  CHECK(with_mask(all + ",199")["findings"].each("id") == Strings{"env.visible-devices-duplicate"});
  CHECK(with_mask("0" + std::string(100'000, ',') + "1")["findings"].each("id") ==
        Strings{"env.visible-devices-truncated"});
  CHECK(with_mask(large::numbered("cuda:", 10'000, ' '))["findings"][0]["fix"].text() ==
        "export CUDA_VISIBLE_DEVICES=" + all);
}

TEST_CASE("the driver is found behind any number of folders, as the loader would find it") {
  const Machine machine("h100");
  for (const int count : {1000, 5000}) {
    const Json report = report_of(machine, {"doctor"},
                                  {large::library_path(large::numbered("/absent/", count, ':'))});
    CHECK(report["verdict"].text() == "usable");
    CHECK(report["facts"]["libcuda"]["found_by"].text() == "LD_LIBRARY_PATH");
  }
}

TEST_CASE("the fix drops each of 1,000 entries that hide the driver") {
  const Machine machine("h100");
  const std::string entries = large::folders(machine.scratch() / "x", 1000, "libcuda.so.1");
  const Json report = report_of(machine, {"doctor"}, {large::library_path(entries)});
  const Json& finding = report["findings"].find("id", "library.broken");
  CHECK_LACKS(finding["fix"].text(), machine.scratch().path());
  CHECK(finding["trial"].text() == "passed");
}

TEST_CASE("one bad variable is found in a megabyte of them") {
  const Machine machine("h100");
  const Json report = report_of(machine, {"doctor"},
                                large::padding("CUDA_", 1'000'000) + Env{"CUDA_DEVICE_ORDER=pci"});
  CHECK(report["cause"].text() == "env.device-order-invalid");
  CHECK(report["findings"][0]["trial"].text() == "passed");
}

TEST_CASE("a path too long to exist is unusable, and is not taken apart") {
  const Machine machine("h100");
  const Env env = {"CUDA_CACHE_PATH=" + machine.scratch() / large::numbered("", 20'000, '/')};
  CHECK(report_of(machine, {"environment"}, env)["findings"].each("id") ==
        Strings{"env.path-unusable"});
}
