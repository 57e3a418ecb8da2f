#include "lib/saved/read.h"

#include "lib/base/strings.h"
#include "lib/saved/field_reader.h"
#include "lib/saved/validate.h"

namespace cudaprobe {
namespace {

// Says what the file is, before its fields can be misread as those of this release. Keys may come
// in any order, so this takes a pass of its own, which also finds any fault in the syntax.
Result<int64_t> read_version(std::string_view text) {
  using namespace std::string_view_literals;
  for (const std::string_view start : {"\xff\xfe"sv, "\xfe\xff"sv, "{\0"sv, "\0{"sv}) {
    if (starts_with(text, start)) return invalid_argument({"it is in UTF-16; save it as UTF-8"});
  }
  JsonReader json(text);
  if (trim(text).empty()) return invalid_argument({"it is empty"});
  if (json.peek() != '{')
    return invalid_argument({"it is not a file that --save wrote, which starts with {"});
  bool is_ours = false;
  bool is_report = false;
  std::optional<int64_t> version;
  const auto read_member = [&](std::string_view key) -> Status {
    is_report = is_report || key == "verdict";
    if (key == "format" && json.peek() == '"') {
      TRY_LET(format, json.read_string());
      is_ours = format == kSavedFormat;
    } else if (key == "version" && json.peek() >= '0' && json.peek() <= '9') {
      TRY_LET(word, json.read_word());
      version = parse_integer<int64_t>(word);
    } else {
      TRY(json.skip_value());
    }
    return {};
  };
  TRY(json.read_object(read_member));
  TRY(json.expect_end());
  if (!is_ours && is_report)
    return invalid_argument(
        {"it is a report, as --json writes; a file to replay comes from --save"});
  if (!is_ours)
    return invalid_argument(
        {"it is not a file that --save wrote: its format is not ", kSavedFormat});
  if (version < 1) return invalid_argument({"it does not state its version as a number from 1"});
  if (version > kSavedVersion) {
    return invalid_argument({"it is of format version ", *version,
                             ", and cudaprobe " CUDAPROBE_VERSION " reads up to ", kSavedVersion,
                             "; upgrade cudaprobe"});
  }
  return *version;
}

struct File {
  std::string_view format;
  int64_t version = 0;
  Request request;
  Observation observation;
  FIELDS(FIELD(format), FIELD(version), FIELD(request), FIELD(observation))
};

}  // namespace

Result<Saved> read_saved(Arena& arena, std::string_view text) {
  if (text.size() > kMaxSavedBytes)
    return invalid_argument({"it is over the limit of ", kMaxSavedBytes >> 20, " MiB"});
  text = without_byte_order_mark(text);
  TRY_LET(version, read_version(text));
  File file;
  FieldReader reader(arena, text, version < kSavedVersion);
  const Status status = reader.read(file);
  TRY(arena.status());
  TRY(status);
  if (const auto missing = reader.fatally_missing()) return invalid_argument({*missing});
  file.observation.missing_fields = reader.missing();
  TRY(validate(file.request, file.observation));
  return Saved{file.request, file.observation};
}

}  // namespace cudaprobe
