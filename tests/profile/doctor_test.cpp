// The doctor's findings about CUPTI.

#include "tests/support/killer.h"
#include "tests/support/test.h"

namespace test {
namespace {

// A machine whose only CUPTI is the one that a test puts there.
class Site : public Machine {
 public:
  explicit Site(const Strings& changes = {}) : Machine("h100", changes) {
    for (const std::string name : {"libcuda.so.1", "libnvidia-ml.so.1"}) {
      copy_file(build_path("tests/fakes/current/" + name), scratch() / "driver/" + name);
    }
  }

  std::string install(const std::string& path) const {
    copy_file(build_path("tests/fakes/current/libcupti.so.13"), root() + path);
    return root() + path.substr(0, path.rfind('/'));
  }

  Json doctor(const Env& env = {}, const std::string& depth = "full") const {
    const Env bare = {
        "CUDAPROBE_CUPTI", "CUDA_HOME",     "CUDA_PATH",
        "CONDA_PREFIX",    "VIRTUAL_ENV",   "PYTHONPATH",
        "PATH=/nowhere",   "HOME=/nowhere", "LD_LIBRARY_PATH=" + scratch() / "driver"};
    return Json::parse(cli({"doctor", "--json", "--depth", depth}, bare + env).out);
  }
};

Strings cupti_ids(const Json& report) {
  Strings ids = report["findings"].each("id");
  std::erase_if(ids, [](const std::string& id) { return !id.starts_with("cupti."); });
  return ids;
}

std::string outcome(const Json& report) {
  return report["checks"].find("name", "cupti-record")["outcome"].text();
}

std::string with_fake_cupti() {
  return "CUDAPROBE_CUPTI=" + build_path("tests/fakes/current");
}

TEST_CASE("at full depth, and only there, the doctor has CUPTI record a kernel") {
  const Site site;
  CHECK(cupti_ids(site.doctor({with_fake_cupti()}, "compute")).empty());
  CHECK(site.calls("cuptiSubscribe").empty());
  const Json report = site.doctor({with_fake_cupti()});
  CHECK(outcome(report) == "passed");
  CHECK(cupti_ids(report).empty());
}

TEST_CASE("an absent CUPTI, one off the path, and ones of the wrong version") {
  const Site site({"cuda_version = 13000"});
  const Json absent = site.doctor();
  CHECK(cupti_ids(absent) == Strings{"cupti.missing"});
  CHECK(outcome(absent) == "skipped");

  site.install("/usr/local/cuda-11.8/extras/CUPTI/lib64/libcupti.so.11.8");
  CHECK(cupti_ids(site.doctor()) == Strings{"cupti.version-mismatch"});
  site.install("/usr/local/cuda-14.0/extras/CUPTI/lib64/libcupti.so.14");
  CHECK_CONTAINS(
      site.doctor()["findings"].find("id", "cupti.version-mismatch")["evidence"][0].text(),
      "too new for a driver of CUDA 13.0");
  CHECK(site.calls("cuptiSubscribe").empty());

  const std::string folder = site.install("/usr/local/cuda-12.4/extras/CUPTI/lib64/libcupti.so.12");
  const Json off_path = site.doctor();
  CHECK(cupti_ids(off_path) == Strings{"cupti.off-path"});
  CHECK_CONTAINS(off_path["findings"].find("id", "cupti.off-path")["fix"].text(), folder);
  CHECK(outcome(off_path) == "passed");
  CHECK(cupti_ids(site.doctor({"LD_LIBRARY_PATH=" + site.scratch() / "driver:" + folder})).empty());
}

TEST_CASE("each way in which CUPTI fails has its finding, and the GPU's verdict stands") {
  const Site site;
  const Json healthy = site.doctor({with_fake_cupti()});
  const std::pair<std::string, std::string> faults[] = {
      {"cuptiSubscribe=39", "cupti.taken"},
      {"cuptiSubscribe=12", "cupti.taken"},
      {"cuptiActivityEnable=35", "cupti.restricted"},
      {"cuptiSubscribe=15", "cupti.version-mismatch"},
      {"record=nothing", "cupti.version-mismatch"},
      {"cuptiActivityEnable=crash", "cupti.failed"},
  };
  for (const auto& [fault, id] : faults) {
    const Json report = site.doctor({with_fake_cupti(), "FAKE_FAULT=" + fault});
    CHECK(cupti_ids(report) == Strings{id});
    CHECK(report["findings"].size() == healthy["findings"].size() + 1);
    CHECK(report["verdict"].text() == healthy["verdict"].text());
    CHECK(outcome(report) != "passed");
  }
}

TEST_CASE("the module's restriction matters only if CUPTI is refused") {
  const Site site;
  site.write("/proc/driver/nvidia/params", "RmProfilingAdminOnly: 1\n");
  CHECK(cupti_ids(site.doctor({with_fake_cupti()})).empty());
  const Json report = site.doctor({with_fake_cupti(), "FAKE_FAULT=cuptiSubscribe=35"});
  CHECK_CONTAINS(report["findings"].find("id", "cupti.restricted")["evidence"][2].text(),
                 "RmProfilingAdminOnly");
}

TEST_CASE("a GPU that faults is not blamed on CUPTI") {
  CHECK(cupti_ids(Site().doctor({with_fake_cupti(), "FAKE_FAULT=kernel=719"})).empty());
}

TEST_CASE("CUPTI is not blamed for a worker that was killed") {
  const Site site({"fault = cuptiSubscribe=hang"});
  const std::jthread killer = kill_at(site, "cuptiSubscribe", SIGKILL);
  const Json report = site.doctor({with_fake_cupti()});
  CHECK(report["verdict"].text() == "usable");
  CHECK(cupti_ids(report).empty());
  CHECK(report["findings"].find("id", "probe.killed")["severity"].text() == "info");
}

}  // namespace
}  // namespace test
