#include "tests/faults/sweep.h"

#include <fnmatch.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <iterator>
#include <map>
#include <sstream>

#include "tests/jit/support.h"

namespace test {
namespace {

constexpr size_t kRunsAtOnce = 3;

const Strings kTiny = {"attribute.16 = 1", "total_memory_bytes = 6000000"};
const Strings kTwoGpus = {"gpus = 2", "gpu1.uuid = GPU-a1000001-7d44-4f06-9b3e-0123456789ab",
                          "gpu1.pci_address = 0000:2a:00.0", "peer_group = 0"};

// A package whose libraries need each other, with an archive beside them.
std::string package() {
  static const Workshop shop;
  const std::string folder = "site-packages/pkg";
  if (exists(shop / folder)) return shop / folder;
  const std::string needed = shop.library(folder + "/libneeded.so", {{"-nostdlib"}});
  const Strings flags = Strings{"-nostdlib", needed} + rpath("$ORIGIN");
  shop.library(folder + "/libx.so", {flags, "", fatbin({"sm_90"})});
  const std::string object = shop.object("x.o", {.source = "void f(void) {}"});
  REQUIRE(run({"ar", "rcT", shop / folder + "/thin.a", object}).status == 0);
  return shop / folder;
}

Strings words(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

}  // namespace

bool wants_every_fault() {
  return std::getenv("EVERY_FAULT") != nullptr;
}

Env with_fake_nvrtc(const Machine& machine) {
  const std::string nvrtc = install_nvrtc(machine, "/toolkit", 13, 0, "75 80 86 90");
  return {"PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "CUDAPROBE_NVRTC=" + nvrtc};
}

std::string Scenario::name() const {
  return use + (variant.empty() ? "" : ", " + variant) + (in_process ? ", in process" : "");
}

bool Scenario::is_wanted() const {
  return !wants_every_fault() ||
         fnmatch(std::getenv("EVERY_FAULT"), name().c_str(), FNM_EXTMATCH) == 0;
}

bool Scenario::has_workers() const {
  return !in_process && !contains("environment explain compute launch profile", use);
}

std::vector<Scenario> healthy_scenarios() {
  std::vector<Scenario> all;
  for (const bool in_process : {false, true}) {
    for (const char* use : {"list", "query", "vector-add", "matrix-multiply", "doctor", "health"}) {
      all.push_back({use, in_process});
    }
    all.push_back({"inspect", in_process, "", {}, {"INSPECTED=" + package()}});
    all.push_back({"list", in_process, "MIG", {"include = " + source_path("tests/machines/mig")}});
    all.push_back({"vector-add", in_process, "2 GPUs", kTwoGpus});
  }
  all.push_back({"query", false, "2 GPUs", kTwoGpus});
  all.push_back({"health", true, "2 GPUs", kTwoGpus});
  for (const char* use : {"environment", "explain", "compute", "launch", "compile", "profile"}) {
    all.push_back({use});
  }
  return all;
}

size_t Ending::count(const std::string& call) const {
  return std::ranges::count(calls, call, &Call::name);
}

std::string Ending::summary() const {
  if (!death.empty()) return death;
  if (status != 0) return "status " + std::to_string(status) + ", " + complaint;
  return verdict + " " + complaint;
}

class Sweep::Run {
 public:
  Run(const Sweep& sweep, const Env& fault) : process_(command(sweep), env(sweep, fault)) {}

  Ending wait() {
    const Output output = process_.wait();
    Ending ending;
    std::istringstream log(read_file(folder_ / "log"));
    for (Call call; log >> call.pid >> call.name >> call.gpu;) ending.calls.push_back(call);
    std::memcpy(&ending.counts, read_file(folder_ / "counts").data(), sizeof ending.counts);
    if (output.status != 0 || !output.err.empty()) {
      ending.death = "the host ended with " + std::to_string(output.status) + " " + output.err;
      return ending;
    }
    const Strings said = lines(output.out);
    ending.status = std::stoi(said.at(0));
    ending.complaint = said.at(1);
    ending.verdict = said.at(2);
    ending.findings = words(said.at(3));
    ending.leftovers = words(said.at(4));
    ending.text = output.out;
    return ending;
  }

 private:
  static Strings command(const Sweep& sweep) {
    return Strings{build_path("tests/faults/subject"), sweep.scenario_.use, sweep.machine_.root()} +
           (sweep.scenario_.in_process ? Strings{"in-process"} : Strings{});
  }

  Env env(const Sweep& sweep, const Env& fault) const {
    write_file(folder_ / "log", "");
    write_file(folder_ / "counts", std::string(sizeof(Counts), '\0'));
    return sweep.env_ + fault +
           Env{"FAKE_LOG=" + folder_ / "log", "SHORTAGE_COUNTS=" + folder_ / "counts"};
  }

  Scratch folder_;
  Process process_;
};

Sweep::Sweep(const Scenario& scenario)
    : scenario_(scenario), machine_("small", kTiny + scenario.machine) {
  env_ = with_fake_nvrtc(machine_) + Env{"CUDAPROBE_WORKER=" + build_path("tests/faults/worker")} +
         scenario.env;
  clean_ = run({});
  INFO(scenario.name(), " with no fault: ", clean_.summary());
  REQUIRE(clean_.death == "");
  REQUIRE(clean_.status == 0);
  REQUIRE(clean_.leftovers == Strings{});
}

Ending Sweep::run(const Env& fault) const {
  return Run(*this, fault).wait();
}

void Sweep::run_each(const std::vector<Env>& faults, const Judge& judge) const {
  std::map<std::string, Strings> faults_by_wrong;
  std::deque<Run> running;
  for (size_t started = 0, ended = 0; ended < faults.size(); ++ended) {
    while (started < faults.size() && running.size() < kRunsAtOnce) {
      running.emplace_back(*this, faults[started++]);
    }
    const Ending ending = running.front().wait();
    running.pop_front();
    const std::string wrong = ending.death.empty() ? judge(ended, ending) : ending.death;
    if (!wrong.empty()) faults_by_wrong[wrong].push_back(faults[ended].at(0));
  }
  for (const auto& [wrong, causes] : faults_by_wrong) {
    FAIL_CHECK(doctest::String((scenario_.name() + ": " + wrong + "; with " + causes[0] + " and " +
                                std::to_string(causes.size() - 1) + " more")
                                   .c_str()));
  }
}

}  // namespace test
