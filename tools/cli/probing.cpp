#include "tools/cli/probing.h"

#include <unistd.h>

#include <cstdlib>

namespace cudaprobe::cli {
namespace {

bool shows_colors(const char* output_path) {
  const char* no_color = getenv("NO_COLOR");
  const char* terminal = getenv("TERM");
  return output_path == nullptr && isatty(STDOUT_FILENO) != 0 &&
         (no_color == nullptr || *no_color == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

int exit_status_failing_on_warning(const cudaprobe_report* report) {
  const int status = exit_status(report);
  for (size_t i = 0; const auto* finding = cudaprobe_report_finding_at(report, i); ++i) {
    // An error that left the status at 0 is on a GPU that was not needed. Busy stays busy.
    const bool is_spared_error = finding->severity == CUDAPROBE_SEVERITY_ERROR && status == kExitOk;
    if (finding->severity == CUDAPROBE_SEVERITY_WARNING || is_spared_error) return kExitFailed;
  }
  return status;
}

}  // namespace

cudaprobe_format read_format(const Arguments& arguments) {
  const std::string_view name = arguments.format();
  if (name == "prometheus") return CUDAPROBE_FORMAT_PROMETHEUS;
  return name == "json" ? CUDAPROBE_FORMAT_JSON : CUDAPROBE_FORMAT_TEXT;
}

std::optional<Probing> Probing::from(const Arguments& arguments) {
  const std::optional<uint64_t> timeout_ms = arguments.milliseconds("--timeout");
  if (!timeout_ms) return std::nullopt;
  return Probing{.options = {.size = sizeof(cudaprobe_options),
                             .in_process = arguments.has("--in-process") ? 1 : 0,
                             .timeout_ms = *timeout_ms,
                             .devices = arguments.value("--device"),
                             .root = arguments.value("--root")},
                 .format = read_format(arguments),
                 .output_path = arguments.value("--output"),
                 .fails_on_warning = arguments.is("--fail-on", "warning")};
}

int Probing::finish(const Report& report, std::string_view preamble) const {
  if (!report) return kExitCannotRun;
  const bool is_text = format == CUDAPROBE_FORMAT_TEXT;
  const LibraryText text =
      text_from(cudaprobe_report_render, report.get(),
                is_text && shows_colors(output_path) ? CUDAPROBE_FORMAT_COLORED_TEXT : format);
  if (!text || !write_output(output_path, {is_text ? preamble : "", text.get()}))
    return kExitCannotRun;
  return fails_on_warning ? exit_status_failing_on_warning(report.get())
                          : exit_status(report.get());
}

int exit_status(const cudaprobe_report* report) {
  const cudaprobe_summary& summary = *cudaprobe_report_summary(report);
  const std::string_view kind = summary.kind;
  // These set out to prove nothing, so an answer is all the success that they can have.
  const bool is_answered =
      (kind == "list" || kind == "environment" || kind == "query" || kind == "inspect") &&
      *summary.cause == '\0';
  switch (summary.verdict) {
    case CUDAPROBE_VERDICT_USABLE:
    case CUDAPROBE_VERDICT_DEGRADED: return kExitOk;
    case CUDAPROBE_VERDICT_UNUSABLE: return kExitFailed;
    default: return is_answered ? kExitOk : kExitUnproved;
  }
}

}  // namespace cudaprobe::cli
