// `cudaprobe profile`, whose options are nvprof's.
#include <algorithm>

#include "tools/cli/arguments.h"
#include "tools/cli/output.h"
#include "tools/launcher/launcher.h"
#include "tools/launcher/profile/profiler.h"

namespace cudaprobe::cli {
namespace {

constexpr Option kOptions[] = {
    {"--print-gpu-summary", nullptr, "only the summary of the GPU's work and the ranges"},
    {"--print-api-summary", nullptr, "only the summary of API calls"},
    {"--print-gpu-trace", nullptr, "every kernel, copy and memset, in order"},
    {"--print-api-trace", nullptr, "every API call, in order"},
    {"--print-summary", nullptr, "both summaries, also beside a trace", "-s"},
    {"--timeline", "FILE", "also write a timeline for Perfetto"},
    {"--format", "text|csv|json", "the form of the report"},
    {"--csv", nullptr, "short for --format csv"},
    {"--json", nullptr, "short for --format json"},
    {"--normalized-time-unit", "s|ms|us|ns|col|auto", "one unit for all times, or for each column",
     "-u"},
    {"--demangling", "on|off", "demangle the names of kernels (on)"},
    {"--log-file", "FILE", "report here, not on stderr; %p is the pid, %q{VAR} a variable",
     "--output"},
    {"--profile-from-start", "on|off", "off waits for cudaProfilerStart (on)"},
    {"--profile-child-processes", nullptr, "also record the program's descendants"},
    {"--profile-api-trace", "all|runtime|driver|none",
     "which API calls to record (all but trivial ones, such as cudaGetDevice)"},
    {"--unified-memory-profiling", "per-process-device|off",
     "record page migrations (per-process-device)"},
    {"--force-overwrite", nullptr, "accepted; files are always replaced", "-f"},
};

constexpr const char* kUseCompute = "not supported: use Nsight Compute (ncu) for hardware counters";
constexpr const char* kUseSystems = "not supported: use Nsight Systems (nsys), or --timeline";

constexpr Option kRefused[] = {
    {"--metrics", "NAMES", kUseCompute, "-m"},
    {"--events", "NAMES", kUseCompute, "-e"},
    {"--analysis-metrics", nullptr, kUseCompute},
    {"--export-profile", "FILE", kUseSystems, "-o"},
    {"--import-profile", "FILE", kUseSystems, "-i"},
};

constexpr Example kExamples[] = {
    {"Where does the GPU's time go?", "profile ./app"},
    {"Every kernel and copy, for a spreadsheet",
     "profile --print-gpu-trace --csv --log-file trace.csv ./app"},
    {"A timeline to open in Perfetto", "profile --timeline timeline.json ./app"},
};

bool is_acceptable(const Arguments::Given& given) {
  for (const Option& option : kRefused) {
    if (given.name != option.name) continue;
    complain({given.name, " is ", option.help});
    return false;
  }
  const bool names_file = given.name == "--log-file" || given.name == "--timeline";
  if (!names_file || *given.value != '\0') return true;
  complain({given.name, " takes FILE, not \"\""});
  return false;
}

std::string_view value_of(const Arguments& arguments, std::string_view name) {
  return arguments.has(name) ? arguments.value(name) : "";
}

NvprofOptions report_options(const Arguments& arguments) {
  const bool both = arguments.has("--print-summary");
  NvprofOptions report{.gpu_summary = both || arguments.has("--print-gpu-summary"),
                       .api_summary = both || arguments.has("--print-api-summary"),
                       .gpu_trace = arguments.has("--print-gpu-trace"),
                       .api_trace = arguments.has("--print-api-trace")};
  if (!report.gpu_summary && !report.api_summary && !report.gpu_trace && !report.api_trace) {
    report = {};
  }
  report.style.csv = arguments.format() == "csv";
  const std::string_view unit = value_of(arguments, "--normalized-time-unit");
  if (!unit.empty()) report.style.time_unit = unit;
  return report;
}

int run(const Arguments& arguments) {
  if (!std::ranges::all_of(arguments.given(), is_acceptable)) return kExitLauncherFailed;
  if (arguments.operands().empty()) {
    complain({"profile needs a program to run; see cudaprobe profile --help"});
    return kExitLauncherFailed;
  }
  ProfileRequest request{.program = arguments.operands(),
                         .report = report_options(arguments),
                         .json = arguments.format() == "json",
                         .demangle = value_of(arguments, "--demangling") != "off",
                         .log_file = value_of(arguments, "--log-file"),
                         .timeline = value_of(arguments, "--timeline")};
  // API records add to the cost of a launch, so they are made only if something shows them.
  const bool shows_calls =
      request.report.api_summary || request.report.api_trace || !request.timeline.empty();
  const std::string_view calls = shows_calls ? value_of(arguments, "--profile-api-trace") : "none";
  request.settings = {.runtime_calls = calls != "none" && calls != "driver",
                      .driver_calls = calls != "none" && calls != "runtime",
                      .trivial_calls = !calls.empty() || request.report.api_trace,
                      .unified_memory = value_of(arguments, "--unified-memory-profiling") != "off",
                      .from_start = value_of(arguments, "--profile-from-start") != "off",
                      .child_processes = arguments.has("--profile-child-processes")};
  return profile_program(request);
}

}  // namespace

constexpr Command kProfileCommand = {
    .name = "profile",
    .summary = "Run a program and report its CUDA work, as nvprof did",
    .options = kOptions,
    .common_options = kRefused,
    .examples = kExamples,
    .run = run,
    .operands = Operands::kCommandLine,
    .operands_usage = "PROGRAM [ARGUMENT]...",
    .usage_exit_status = kExitLauncherFailed};

}  // namespace cudaprobe::cli
