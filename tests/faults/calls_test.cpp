// Each call into NVIDIA's libraries fails in turn, and in a worker also crashes and hangs.
#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "tests/faults/harmless.h"
#include "tests/faults/sweep.h"

using namespace test;

namespace {

struct Site {
  std::string call;
  int gpu;
  int nth;
};

// The sample has one call of each function on each GPU. Which one depends on `turn`, so that the
// sweeps differ.
std::vector<Site> sites_of(const Ending& clean, int turn) {
  std::map<std::pair<std::string, int>, int> counts;
  for (const Call& call : clean.calls) {
    if (call.name != "record" && !contains(call.name, ":")) ++counts[{call.name, call.gpu}];
  }
  std::vector<Site> sites;
  for (const auto& [key, count] : counts) {
    for (int nth = 1; nth <= count; ++nth) {
      if (wants_every_fault() || nth == count - turn % count) {
        sites.push_back({key.first, key.second, nth});
      }
    }
  }
  return sites;
}

// A worker may be dismissed before its last calls, and the profiler flushes by a timer.
bool may_not_recur(const std::string& call) {
  return call == "cuDevicePrimaryCtxRelease_v2" || call == "nvmlShutdown" ||
         call == "cuptiActivityFlushAll" || call == "cuptiGetTimestamp" ||
         call.starts_with("cuptiActivityGetN");
}

void sweep_calls(const std::string& action, int turn) {
  const bool is_error = action == "999";
  std::set<std::string> tried;
  long struck = 0;
  long harmless = 0;
  int scenarios = 0;
  for (const Scenario& scenario : healthy_scenarios()) {
    if (!scenario.is_wanted()) continue;
    ++scenarios;
    if (!is_error && !scenario.has_workers()) continue;
    const Sweep sweep(scenario);
    REQUIRE(sweep.clean().passed());
    std::vector<Site> sites = sites_of(sweep.clean(), scenario.in_process ? 0 : turn);
    if (!is_error && scenario.use == "compile") {  // only the question about the GPU has a worker
      std::erase_if(sites, [](const Site& site) { return site.call.starts_with("nvrtc"); });
    }
    if (scenario.is_slow() && !wants_every_fault()) {  // every fifth, and any function that is new
      int index = turn;
      std::erase_if(
          sites, [&](const Site& site) { return ++index % 5 != 0 && tried.contains(site.call); });
    }
    std::vector<Env> faults;
    for (const Site& site : sites) {
      tried.insert(site.call);
      faults.push_back({"FAKE_FAULT=" + site.call + "=" + action + ",gpu=" +
                        std::to_string(site.gpu) + ",logged=" + std::to_string(site.nth)});
    }
    sweep.run_each(faults, [&](size_t index, const Ending& ending) -> std::string {
      if (ending.count("struck") == 0) {
        return may_not_recur(sites[index].call) ? "" : sites[index].call + " was not reached";
      }
      ++struck;
      harmless += ending.passed();
      return what_is_wrong(sweep, ending, sites[index].call, is_error);
    });
    if (wants_every_fault()) std::cout << scenario.name() << ": " << sites.size() << std::endl;
  }
  std::cout << (is_error ? "error" : action) << ": " << struck << " calls, " << harmless
            << " harmless\n";
  CHECK(scenarios > 0);
}

}  // namespace

TEST_CASE("an error from any call is reported, unless it is known to be harmless") {
  sweep_calls("999", 1);
}

TEST_CASE("a crash in any call of a worker is reported") {
  sweep_calls("crash", 2);
}

TEST_CASE("a hang in any call of a worker is reported") {
  sweep_calls("hang", 3);
}
