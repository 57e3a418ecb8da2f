#include "tools/launcher/profile/profiler.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "tools/launcher/launcher.h"
#include "tools/launcher/profile/collector.h"
#include "tools/launcher/profile/destination.h"
#include "tools/launcher/profile/reports.h"

namespace cudaprobe {

namespace embedded {
extern const char injection[];
extern const size_t injection_size;
}  // namespace embedded

namespace {

constexpr const char* kCudaInjection = "CUDA_INJECTION64_PATH";
constexpr const char* kNvtxInjection = "NVTX_INJECTION64_PATH";

// Empty if no tool is named; PyTorch's users write "none" for that.
std::string_view injected_tool(const char* variable) {
  const char* value = getenv(variable);
  return value == nullptr || strcmp(value, "none") == 0 ? "" : value;
}

Status check_request(Arena& arena, const ProfileRequest& request) {
  TRY(check_destination(arena, request.log_file));
  TRY(check_destination(arena, request.timeline));
  if (!request.timeline.empty() && request.timeline == request.log_file) {
    return invalid_argument({"the report and the timeline cannot both go to ", request.timeline});
  }
  if (const std::string_view other = injected_tool(kCudaInjection); !other.empty()) {
    return make_error(CUDAPROBE_ERROR_BUSY,
                      {kCudaInjection, " is already set, to ", other,
                       ", and CUDA loads only one such tool; unset it to profile"});
  }
  return {};
}

Result<ProgramEnd> run_with_injection(Arena& arena, const ProfileRequest& request,
                                      Collector& collector, List<std::string_view>& notes) {
  Listener listener;
  TRY_LET(socket, listener.listen());
  Settings settings = request.settings;
  settings.launcher = getpid();
  settings.socket = socket;
  TRY_LET(library, hold_library(arena, "cudaprobe-injection",
                                {embedded::injection, embedded::injection_size}));

  List<VariableChange> changes;
  changes.push(arena, {kSettingsVariable, encode(arena, settings)});
  changes.push(arena, {kCudaInjection, library.path});
  if (const std::string_view other = injected_tool(kNvtxInjection); !other.empty()) {
    notes.push(arena, arena.concat({"NVTX ranges are not recorded: ", kNvtxInjection,
                                    " is already set, to ", other}));
  } else {
    changes.push(arena, {kNvtxInjection, library.path});
  }
  TRY(arena.status());
  return run_program(request.program, changes, listener,
                     [&](Incoming& incoming) { return collector.receive(incoming); });
}

void note_what_is_missing(Arena& arena, const ProfileRequest& request, const Collector& collector,
                          List<std::string_view>& notes) {
  const List<std::string_view>& unfollowed = collector.unfollowed();
  if (!unfollowed.empty()) {
    notes.push(
        arena,
        arena.concat({unfollowed.size(), " child process(es) used CUDA and were not ",
                      "profiled; add --profile-child-processes. The first was: ", unfollowed[0]}));
  } else if (collector.profiles().empty()) {
    notes.push(arena, arena.concat({request.program[0], " never started CUDA, so there is nothing ",
                                    "to report; if it tried to, see cudaprobe doctor"}));
  }
  const auto lacks_work = [](const Profile* each) { return each->rows().empty(); };
  if (!request.settings.from_start && !collector.profiles().empty() &&
      std::ranges::all_of(collector.profiles(), lacks_work)) {
    notes.push(arena, "with --profile-from-start off, recording waits for cudaProfilerStart");
  }
  const NvprofOptions& report = request.report;
  const bool asks_for_calls = report.api_trace || (report.api_summary && !report.gpu_summary);
  const bool omits_calls = !request.settings.runtime_calls || !request.settings.driver_calls;
  const auto has_calls = [](const Profile* each) { return each->has(Group::kApi); };
  if (asks_for_calls && omits_calls && std::ranges::none_of(collector.profiles(), has_calls)) {
    notes.push(arena, "there are no API calls to print, since --profile-api-trace leaves them out");
  }
}

Result<int> run(const ProfileRequest& request) {
  Arena arena;
  TRY(check_request(arena, request));
  const bool shows_each_record = request.has_traces() || !request.timeline.empty();
  Collector collector({shows_each_record, request.demangle});
  List<std::string_view> notes;
  TRY_LET(end, run_with_injection(arena, request, collector, notes));
  TRY(collector.finish());

  if (!end.listening) notes.push(arena, end.listening.error().message);
  note_what_is_missing(arena, request, collector, notes);
  const Ending ending{.exit_status = end.exit_status, .signal = end.signal, .notes = notes};
  const bool written = write_reports(request, end.process, collector.profiles(), ending);

  if (end.exit_status != 0) return end_like_program(end);
  const bool recorded =
      end.listening && std::ranges::none_of(collector.profiles(), &Profile::has_failed);
  return written && recorded ? 0 : kExitLauncherFailed;
}

}  // namespace

int profile_program(const ProfileRequest& request) {
  const Result<int> status = run(request);
  return status ? *status : end_with_error(status.error());
}

}  // namespace cudaprobe
