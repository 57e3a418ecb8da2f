#include "tools/cli/probing.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "lib/base/text.h"
#include "lib/os/files.h"
#include "lib/saved/saved.h"

namespace cudaprobe::cli {
namespace {

bool shows_colors(const char* output_path) {
  if (output_path != nullptr || isatty(STDOUT_FILENO) == 0) return false;
  const char* no_color = getenv("NO_COLOR");
  const char* terminal = getenv("TERM");
  return (no_color == nullptr || *no_color == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

// One would replace the other.
bool are_one_destination(const char* save_path, const char* output_path) {
  const std::string_view output = output_path == nullptr ? "-" : output_path;
  return save_path != nullptr && (output == save_path || is_same_file(save_path, output));
}

// Not by the name /dev/stdin, which a container may lack and which cannot open a socket. It stops
// just past the limit, which the library then names.
Result<std::string_view> read_standard_input(Arena& arena) {
  Text text;
  std::array<char, 65536> chunk{};
  while (feof(stdin) == 0 && text.status() && text.view().size() <= kMaxSavedBytes) {
    text.append({std::string_view(chunk.data(), fread(chunk.data(), 1, chunk.size(), stdin))});
    if (ferror(stdin) != 0) return system_error(errno, {"cannot read the input"});
  }
  return text.copy_to(arena);
}

}  // namespace

cudaprobe_format read_format(const Arguments& arguments) {
  const std::string_view name = arguments.format();
  if (name == "prometheus") return CUDAPROBE_FORMAT_PROMETHEUS;
  return name == "json" ? CUDAPROBE_FORMAT_JSON : CUDAPROBE_FORMAT_TEXT;
}

cudaprobe_format colored_if_wanted(cudaprobe_format format, const char* output_path) {
  const bool has_colors = format == CUDAPROBE_FORMAT_TEXT && shows_colors(output_path);
  return has_colors ? CUDAPROBE_FORMAT_COLORED_TEXT : format;
}

std::optional<Probing> Probing::from(const Arguments& arguments) {
  const std::optional<uint64_t> timeout_ms = arguments.is("--timeout", "none")
                                                 ? CUDAPROBE_NO_TIMEOUT
                                                 : arguments.milliseconds("--timeout");
  if (!timeout_ms) return std::nullopt;
  if (arguments.has("--anonymous") && !arguments.has("--save")) {
    complain({"--anonymous applies to the file of --save, and none is named"});
    return std::nullopt;
  }
  if (are_one_destination(arguments.value("--save"), arguments.value("--output"))) {
    complain({"the report and the saved file cannot both go to ", arguments.value("--save"),
              "; give --output another file"});
    return std::nullopt;
  }
  return Probing{.options = {.size = sizeof(cudaprobe_options),
                             .in_process = arguments.has("--in-process") ? 1 : 0,
                             .timeout_ms = *timeout_ms,
                             .devices = arguments.value("--device"),
                             .root = arguments.value("--root")},
                 .format = read_format(arguments),
                 .output_path = arguments.value("--output"),
                 .save_path = arguments.value("--save"),
                 .is_anonymous = arguments.has("--anonymous"),
                 .fails_on_warning = arguments.is("--fail-on", "warning")};
}

bool Probing::would_replace(std::span<const char* const> inputs) const {
  for (const char* written : {output_path, save_path}) {
    if (written == nullptr || std::string_view(written) == "-") continue;
    if (std::ranges::none_of(inputs, [&](std::string_view input) {
          return is_same_file(written, input) ||
                 (input == "-" && is_same_file(written, "/dev/stdin"));
        }))
      continue;
    complain({written, " is a file to read, and would be lost; name another to write"});
    return true;
  }
  return false;
}

bool Probing::save(const Report& report) const {
  if (save_path == nullptr) return true;
  const cudaprobe_save_options save_options = {sizeof save_options, is_anonymous ? 1 : 0};
  const LibraryText text = text_from(cudaprobe_report_save, report.get(), &save_options);
  return text && write_output(save_path, {text.get()});
}

int Probing::finish(const Report& report, std::string_view preamble) const {
  if (!report) return kExitCannotRun;
  const bool is_saved = save(report);  // if not, the report is still worth having
  const bool is_text = format == CUDAPROBE_FORMAT_TEXT;
  const LibraryText text =
      text_from(cudaprobe_report_render, report.get(), colored_if_wanted(format, output_path));
  if (!text || !write_output(output_path, {is_text ? preamble : "", text.get()}) || !is_saved)
    return kExitCannotRun;
  const cudaprobe_summary& summary = *cudaprobe_report_summary(report.get());
  return fails_on_warning ? summary.strict_exit_status : summary.exit_status;
}

int Probing::finish_query(const Report& report, const Arguments& arguments) const {
  Text preamble;
  preamble.line({arguments.program(), " Starting..."});
  preamble.line({});
  return finish(report, preamble.view());
}

Report replay_file(const char* path) {
  Arena arena;
  const bool is_standard = std::string_view(path) == "-";
  const Result<std::string_view> text =
      is_standard ? read_standard_input(arena) : read_file(arena, path, kMaxSavedBytes);
  if (const Status status = text ? arena.status() : text.error(); !status) {
    complain({status.error().message});
    return nullptr;
  }
  cudaprobe_report* report = nullptr;
  cudaprobe_error error;
  if (cudaprobe_replay(text->data(), text->size(), &report, &error) != CUDAPROBE_OK) {
    complain({"cannot replay ", is_standard ? "the input" : path, ": ", error.message});
  }
  return Report(report);
}

}  // namespace cudaprobe::cli
