#include "tools/launcher/launcher.h"

#include <sys/wait.h>

#include <algorithm>
#include <cerrno>

#include "tools/cli/output.h"
#include "tools/launcher/collector.h"
#include "tools/launcher/destination.h"
#include "tools/launcher/offer.h"
#include "tools/launcher/program.h"
#include "tools/launcher/reports.h"

namespace cudaprobe {
namespace {

// Returns the wait status. A failure to collect must not take the program down with it.
int see_through(Program& program, Collector& collector, Status& collected) {
  while (true) {
    if (collected) collected = collector.collect_until(program.signals());
    if (!collected) collector.hang_up();
    if (const std::optional<int> status = program.pass_signal()) return *status;
  }
}

void note_what_is_missing(Arena& arena, const Launch& launch, const Collector& collector,
                          List<std::string_view>& notes) {
  const List<std::string_view>& unfollowed = collector.unfollowed();
  if (!unfollowed.empty()) {
    notes.push(
        arena,
        arena.concat({unfollowed.size(), " child process(es) used CUDA and were not ",
                      "profiled; add --profile-child-processes. The first was: ", unfollowed[0]}));
  } else if (collector.profiles().empty()) {
    notes.push(arena, arena.concat({launch.program[0], " never started CUDA, so there is nothing ",
                                    "to report; if it tried to, see cudaprobe doctor"}));
  }
  const auto lacks_work = [](const Profile* each) { return each->rows().empty(); };
  if (!launch.settings.from_start && !collector.profiles().empty() &&
      std::ranges::all_of(collector.profiles(), lacks_work)) {
    notes.push(arena, "with --profile-from-start off, recording waits for cudaProfilerStart");
  }
  const NvprofOptions& report = launch.report;
  const bool asks_for_calls = report.api_trace || (report.api_summary && !report.gpu_summary);
  const bool omits_calls = !launch.settings.runtime_calls || !launch.settings.driver_calls;
  const auto has_calls = [](const Profile* each) { return each->has(Group::kApi); };
  if (asks_for_calls && omits_calls && std::ranges::none_of(collector.profiles(), has_calls)) {
    notes.push(arena, "there are no API calls to print, since --profile-api-trace leaves them out");
  }
}

Result<int> run(const Launch& launch) {
  Arena arena;
  TRY(check_destination(arena, launch.log_file));
  TRY(check_destination(arena, launch.timeline));
  if (!launch.timeline.empty() && launch.timeline == launch.log_file) {
    return invalid_argument({"the report and the timeline cannot both go to ", launch.timeline});
  }
  const bool shows_each_record = launch.has_traces() || !launch.timeline.empty();
  Collector collector({shows_each_record, launch.demangle});
  TRY_LET(socket, collector.listen());
  Settings settings = launch.settings;
  settings.launcher = getpid();
  settings.socket = socket;
  List<std::string_view> notes;
  const Result<Descriptor> library = offer_injection(arena, settings, notes);
  TRY(library);

  Program program;
  TRY(program.start(launch.program));
  Status collected;
  const int status = see_through(program, collector, collected);
  program.stop_passing_signals();
  if (!collected) notes.push(arena, arena.copy(collected.error().message));

  TRY(collector.finish());
  note_what_is_missing(arena, launch, collector, notes);
  Ending ending{.notes = notes};
  if (WIFSIGNALED(status)) ending.signal = WTERMSIG(status);
  if (WIFEXITED(status)) ending.exit_status = WEXITSTATUS(status);
  const bool written = write_reports(launch, program.pid(), collector.profiles(), ending);

  if (ending.signal) die_by(*ending.signal);
  if (ending.exit_status != 0) return ending.exit_status.value_or(128 + WTERMSIG(status));
  const bool recorded =
      collected && std::ranges::none_of(collector.profiles(), &Profile::has_failed);
  return written && recorded ? 0 : kExitProfilerFailed;
}

}  // namespace

int profile_program(const Launch& launch) {
  const Result<int> status = run(launch);
  if (status) return *status;
  cli::complain({status.error().message});
  if (status.error().status != CUDAPROBE_ERROR_NOT_FOUND) return kExitProfilerFailed;
  return status.error().code == ENOENT ? kExitNotFound : kExitCannotExecute;
}

}  // namespace cudaprobe
