// Runs one use of the library again and again, each time in a new process with another fault.
#pragma once

#include <functional>

#include "tests/faults/shortage.h"
#include "tests/inspect/workshop.h"

namespace test {

// The whole of every sweep takes about an hour of CPU, so by default the long ones take a sample.
// EVERY_FAULT=PATTERN runs in full the scenarios whose names match, and no others.
bool wants_every_fault();

// Installs one, and returns changes after which no variable leads to a real toolkit.
Env with_fake_nvrtc(const Machine& machine);

struct Scenario {
  std::string use;  // in uses.cpp
  bool in_process = false;
  std::string variant = {};  // what is special about the next two
  Strings machine = {};      // changes to the `small` fixture
  Env env = {};

  std::string name() const;
  bool is_wanted() const;
  bool has_workers() const;
  bool is_slow() const { return use == "doctor" || use == "health"; }
};

// Those that find nothing wrong, in every mode that they have.
std::vector<Scenario> healthy_scenarios();

// How one run ended.
struct Ending {
  std::string death;  // empty unless the host crashed, or was given a wrong result
  int status = 0;
  std::string complaint;  // the error's message, the report's cause, or the profile's note
  std::string verdict;
  Strings findings;
  Strings leftovers;
  std::string text;  // all of the above, and every format
  std::vector<Call> calls;
  Counts counts{};

  bool passed() const { return death.empty() && complaint.empty(); }
  size_t count(const std::string& call) const;
  std::string summary() const;
};

class Sweep {
 public:
  explicit Sweep(const Scenario& scenario);

  const Scenario& scenario() const { return scenario_; }
  const Ending& clean() const { return clean_; }

  Ending run(const Env& fault) const;
  // Several at a time. `judge` returns what is wrong with an ending, if anything.
  using Judge = std::function<std::string(size_t index, const Ending&)>;
  void run_each(const std::vector<Env>& faults, const Judge& judge) const;

 private:
  class Run;

  Scenario scenario_;
  Machine machine_;
  Env env_;
  Ending clean_;
};

}  // namespace test
