// Workers that run puppet.cpp or a script.
#pragma once

#include <sys/stat.h>

#include <array>
#include <functional>

#include "lib/worker/workers.h"
#include "tests/support/test.h"
#include "tests/worker/puppet.h"

namespace test {

// A wait that takes half of this was not woken.
constexpr std::chrono::seconds kLongTime(60);

inline std::string puppet_path() {
  return build_path("tests/worker/puppet");
}

inline std::string script_in(const Scratch& folder, const std::string& commands) {
  std::string path = folder / "script";
  write_file(path, "#!/bin/sh\n" + commands + "\n");
  chmod(path.c_str(), 0755);
  return path;
}

// Of the one step that it was given.
inline cudaprobe::Check result_of(cudaprobe::Worker& worker) {
  const auto answers = worker.take_answers();
  REQUIRE(answers.size() == 1);
  return answers[0].check;
}

class Rig {
 public:
  struct Options {
    std::string program = puppet_path();
    cudaprobe::Duration timeout = kLongTime;
    cudaprobe::CancelToken* cancel = nullptr;
  };

  Rig() : Rig(Options()) {}
  explicit Rig(Options options)
      : options_(std::move(options)),
        listener_([this](const auto& /*step*/, const auto& /*event*/) { on_event(); }),
        workers(arena, {.timeout = options_.timeout,
                        .program = {.path = options_.program},
                        .cancel = options_.cancel,
                        .listener = cudaprobe::EventListener(listener_)}) {}
  ~Rig() { open_gate(); }

  // It has one step queued, which carries `text`.
  cudaprobe::Worker& start(const std::string& act = "", std::string_view text = "") {
    const std::array<std::string_view, 2> own = {arena.concat({"ACT=", act.c_str()}),
                                                 arena.concat({"GATE=", gate().c_str()})};
    cudaprobe::List<std::string_view> variables = cudaprobe::own_variables(arena);
    variables.push_all(arena, own);
    const auto worker = workers.start(variables);
    REQUIRE(worker);
    cudaprobe::Step step{.stage = cudaprobe::Stage::kDeviceQuery};
    text_in(step) = text;
    (*worker)->queue(step);
    return **worker;
  }

  std::string gate() const { return folder_ / "gate"; }
  void open_gate() const { write_file(gate(), ""); }

 private:
  Scratch folder_;
  Options options_;
  std::function<void(const cudaprobe::Step&, const cudaprobe::Event&)> listener_;

 public:
  // Called as a step is sent, and for each event.
  std::function<void()> on_event = [] {};
  cudaprobe::Arena arena;
  cudaprobe::Workers workers;
};

}  // namespace test
