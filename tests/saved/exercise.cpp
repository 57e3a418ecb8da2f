#include "tests/saved/exercise.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <set>
#include <string>

#include "cudaprobe.h"
#include "lib/base/json_reader.h"
#include "lib/base/printable.h"
#include "lib/base/strings.h"

namespace fuzz {
namespace {

using namespace cudaprobe;
using Report = std::unique_ptr<cudaprobe_report, decltype(&cudaprobe_report_free)>;

void require(bool holds, const char* what, std::string_view text) {
  if (holds) return;
  fprintf(stderr, "%s: %s\n", what, std::string(take(text, 2000)).c_str());
  abort();
}

Report replay(std::string_view file, cudaprobe_error& error) {
  cudaprobe_report* report = nullptr;
  cudaprobe_replay(file.data(), file.size(), &report, &error);
  return {report, cudaprobe_report_free};
}

std::string adopt(char* text) {
  std::string copy = text == nullptr ? "" : text;
  cudaprobe_text_free(text);
  return copy;
}

void require_printable(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const bool is_plain = (rest[0] >= ' ' && rest[0] <= '~') || rest[0] == '\n';
    const std::string_view character = is_plain ? take(rest, 1) : first_utf8_character(rest);
    if (!is_plain) require(is_printable_character(character), "not printable", rest);
    rest.remove_prefix(character.size());
  }
}

std::string render(const Report& report, cudaprobe_format format) {
  char* text = nullptr;
  cudaprobe_error error;
  cudaprobe_report_render(report.get(), format, &text, &error);
  require(text != nullptr, "not rendered", error.message);
  require_printable(text);
  return adopt(text);
}

// Empty if it is refused.
std::string save(const Report& report, bool is_anonymous) {
  const cudaprobe_save_options options = {sizeof options, is_anonymous ? 1 : 0};
  char* text = nullptr;
  cudaprobe_report_save(report.get(), &options, &text, nullptr);
  return adopt(text);
}

void require_metrics(std::string_view text) {
  std::set<std::string_view> all_series;
  while (!text.empty()) {
    const std::string_view line = next_field(text, '\n');
    if (starts_with(line, "# HELP cudaprobe_") || starts_with(line, "# TYPE cudaprobe_")) continue;
    const std::string_view name = take(line, line.find("{probe=\""));
    require(starts_with(name, "cudaprobe_") && name != line &&
                has_only(name, "abcdefghijklmnopqrstuvwxyz0123456789_"),
            "not a metric", line);
    require(all_series.insert(take(line, line.rfind(' '))).second, "a series twice", line);
  }
}

}  // namespace

bool exercise_saved_file(std::string_view file) {
  cudaprobe_error error;
  const Report report = replay(file, error);
  if (!report) {
    require(error.status == CUDAPROBE_ERROR_INVALID_ARGUMENT && error.message[0] != '\0',
            "refused for no cause", error.message);
    require_printable(error.message);
    return false;
  }
  render(report, CUDAPROBE_FORMAT_TEXT);
  require_metrics(render(report, CUDAPROBE_FORMAT_PROMETHEUS));
  const std::string json = render(report, CUDAPROBE_FORMAT_JSON);
  JsonReader reader(json);
  require(reader.skip_value() && reader.expect_end(), "not JSON", json);

  const std::string saved = save(report, false);
  if (saved.empty()) {
    require(contains(json, "probe.incomplete-file"), "not saved", json);
    require(cudaprobe_report_summary(report.get())->exit_status != 0, "incomplete, yet a pass",
            json);
    return true;
  }
  const Report again = replay(saved, error);
  require(again != nullptr, "its own file was refused", error.message);
  require(render(again, CUDAPROBE_FORMAT_JSON) == json, "its own file reads differently", json);
  require(save(again, false) == saved, "saved differently", saved);
  // A stand-in may be longer than the name, and take a text past its limit.
  const bool is_read = replay(save(report, true), error) != nullptr;
  require(is_read || contains(error.message, "over the limit"), "anonymous, it was refused",
          error.message);
  return true;
}

}  // namespace fuzz
