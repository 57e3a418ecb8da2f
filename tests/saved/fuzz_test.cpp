#include <bit>
#include <cmath>

#include "cudaprobe.h"
#include "lib/base/json.h"
#include "lib/base/json_reader.h"
#include "tests/fuzz/fuzz.h"
#include "tests/saved/exercise.h"
#include "tests/saved/mutation.h"

using namespace cudaprobe;
using namespace fuzz;

namespace {

Strings saved_files() {
  Strings files = {test::read_file(test::source_path("tests/saved/format/1.json"))};
  const std::string corpus = test::source_path("tests/corpus/");
  for (const std::string& name : test::names_in(corpus)) {
    if (name.ends_with(".json")) files.push_back(test::read_file(corpus + name));
  }
  return files;
}

std::string any_utf8() {
  std::string text;
  for (uint64_t left = below(6); left > 0; --left) {
    text += one_in(2) ? std::string(1, static_cast<char>(below(128)))
                      : one_of({"\"", "\\", "\\u", "é", "€", "\xc2\x9b", "\xc2\xa0", "\xe2\x80\xae",
                                "\xf0\x9f\x99\x82"});
  }
  return text;
}

// Both give the value as the same list of tokens.
// NOLINTBEGIN(misc-no-recursion)
void write_any(Json& json, int depth, Strings& tokens) {
  const uint64_t kind = below(depth < 4 ? 4 : 2);
  if (kind == 0) return json.string(tokens.emplace_back(any_utf8()));
  if (kind == 1) {
    const auto number = static_cast<int64_t>(any_number());
    tokens.push_back(std::to_string(number));
    return json.number(number);
  }
  kind == 2 ? json.begin_object() : json.begin_array();
  for (uint64_t left = below(4); left > 0; --left) {
    if (kind == 2) json.key(tokens.emplace_back(any_utf8()));
    write_any(json, depth + 1, tokens);
  }
  kind == 2 ? json.end_object() : json.end_array();
  tokens.emplace_back(kind == 2 ? "}" : "]");
}

Status read_any(JsonReader& json, Strings& tokens) {
  const char first = json.peek();
  if (first == '{') {
    TRY(json.read_object([&](std::string_view key) {
      tokens.emplace_back(key);
      return read_any(json, tokens);
    }));
    tokens.emplace_back("}");
  } else if (first == '[') {
    TRY(json.read_array([&] { return read_any(json, tokens); }));
    tokens.emplace_back("]");
  } else {
    TRY_LET(text, first == '"' ? json.read_string() : json.read_word());
    tokens.emplace_back(text);
  }
  return {};
}
// NOLINTEND(misc-no-recursion)

}  // namespace

TEST_CASE("any values in a file are judged, rendered and saved, or refused") {
  const Strings files = saved_files();
  for (const std::string& file : files) REQUIRE(exercise_saved_file(file));
  for_random_inputs(
      "values of a saved file",
      [&] {
        std::string file = one_of(files);
        for (uint64_t left = 1 + below(2); left > 0 && !file.empty(); --left)
          file = mutated_saved_file(file, one_of(files), any_number() + below(UINT32_MAX));
        return exercise_saved_file(exact(input(file)));
      },
      6);
}

TEST_CASE("so are any bytes") {
  const Strings files = saved_files();
  for_random_inputs(
      "bytes of a saved file",
      [&] { return exercise_saved_file(exact(input(mutated_bytes(one_of(files))))); }, 10);
}

TEST_CASE("a file that is cut short at any point is called so") {
  const std::string sample = saved_files()[0];
  const std::string file = test::replaced(sample, "\"release\": \"",
                                          "\"release\": \"é\xf0\x9f\x99\x82\\ud83d\\ude42\\n");
  REQUIRE(file != sample);
  for (size_t size = 1; size <= file.rfind('}'); ++size) {
    cudaprobe_report* report = nullptr;
    cudaprobe_error error;
    REQUIRE(cudaprobe_replay(file.data(), size, &report, &error) != CUDAPROBE_OK);
    REQUIRE_MESSAGE(test::contains(error.message, "cut short"), size, ": ",
                    std::string(error.message));
  }
}

TEST_CASE("JSON is read as it was written, and damaged JSON does no harm") {
  for_random_inputs("JSON", [] {
    Text text;
    Json writer(text);
    Strings written;
    write_any(writer, 0, written);
    const std::string whole(text.view());
    Strings read;
    JsonReader reader(exact(input(whole)));
    REQUIRE((read_any(reader, read) && reader.expect_end()));
    REQUIRE(read == written);

    const std::string_view damaged = exact(input(mutated_bytes(whole)));
    JsonReader reading(damaged);
    JsonReader skipping(damaged);
    const bool is_read = read_any(reading, read) && reading.expect_end();
    REQUIRE(is_read == (skipping.skip_value() && skipping.expect_end()));
    return is_read;
  });
}

TEST_CASE("JSON is nested 32 deep at most") {
  for (const size_t depth : {32, 33, 1'000'000}) {
    const std::string text = std::string(depth, '[') + std::string(depth, ']');
    CHECK(static_cast<bool>(JsonReader(text).skip_value()) == (depth == 32));
  }
}

TEST_CASE("every finite number reads back with the same bits") {
  for_random_inputs("exact numbers", [] {
    const uint64_t bits = one_in(2) ? any_number() : below(UINT64_MAX);
    const auto value = std::bit_cast<double>(bits);
    const std::optional<double> read =
        parse_double(exact(input(std::string(Piece(Exact{value}).text()))));
    REQUIRE(read.has_value() == std::isfinite(value));
    if (read) REQUIRE(std::bit_cast<uint64_t>(*read) == bits);
    return read.has_value();
  });
}

TEST_CASE("a number is read as strtod reads it, and nothing else is one") {
  for_random_inputs("numbers", [] {
    const std::string text = input(mutated_text(one_of({"0", "-12.5", "1e-7", "6.25E+12"})));
    const std::optional<double> read = parse_double(exact(text));
    char* end = nullptr;
    const double expected = strtod(text.c_str(), &end);
    if (read) REQUIRE((*read == expected && *end == '\0'));
    if (matches(text, "-?[0-9]{1,20}(\\.[0-9]{1,20})?([eE][-+]?[0-9]{1,2})?")) REQUIRE(read);
    return read.has_value();
  });
}
