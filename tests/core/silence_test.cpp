// When silence counts as a hang. That takes longer than a test should, so these go below the C
// interface.
#include <sys/stat.h>

#include "lib/worker/workers.h"
#include "tests/support/judged.h"
#include "tests/support/test.h"

using namespace cudaprobe;
using namespace std::chrono_literals;

namespace {

std::string cause_of_silence(Duration silence) {
  Arena arena;
  Observation seen;
  seen.checks.push(
      arena,
      {.stage = Stage::kDriverInit, .outcome = Outcome::kTimedOut, .silent_ns = silence.count()});
  return std::string(test::judged(arena, {ProbeKind::kQuery}, seen).cause_id());
}

}  // namespace

TEST_CASE("a short deadline convicts no driver, and the default one does") {
  CHECK(cause_of_silence(5s) == "probe.timeout");
  CHECK(cause_of_silence(29s) == "driver.hang");  // one GPU's half of the default
}

TEST_CASE("a worker that never greets has shown no silence of the driver's") {
  const test::Scratch folder;
  const std::string program = folder / "worker";
  test::write_file(program, "#!/bin/sh\nexec sleep 1000\n");
  chmod(program.c_str(), 0755);
  Arena arena;
  const WorkerSettings settings = {.timeout = 100ms, .program = {.path = program}};
  Workers workers(arena, settings);
  const Result<Worker*> worker = workers.start(own_variables(arena));
  REQUIRE(worker);
  (*worker)->queue({.stage = Stage::kDriverInit});
  REQUIRE(workers.wait());
  const Check check = (*worker)->take_answers().back().check;
  CHECK(check.outcome == Outcome::kTimedOut);
  CHECK(check.silent_ns == 0);
}
