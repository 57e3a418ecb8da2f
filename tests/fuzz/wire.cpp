// The records that a host and its worker exchange.
#include "lib/model/wire.h"

#include "lib/model/step.h"
#include "lib/report/json.h"
#include "lib/report/text.h"
#include "lib/worker/answer_check.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/judged.h"

namespace {

using namespace cudaprobe;
using namespace fuzz;

// Gives every field of a wire struct a random value.
struct Filler {
  Arena& arena;

  template <WireScalar T>
  void fill(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(one_of(names_of(value)).value);
    } else {
      value = static_cast<T>(any_number());
    }
  }
  void fill(std::string_view& text) { text = arena.copy(any_text(12)); }
  template <class T>
  void fill(std::optional<T>& value) {
    if (one_in(2)) fill(value.emplace());
  }
  template <class T>
  void fill(List<T>& items) {
    for (uint64_t left = below(3); left > 0; --left) {
      T item{};
      fill(item);
      items.push(arena, item);
    }
  }
  template <HasFields T>
  void fill(T& value) {
    value.visit_fields([this](const char*, auto& field, Tag) { this->fill(field); });
  }
};

template <class T>
std::string encoded(const T& value) {
  Text bytes;
  encode(bytes, value);
  return std::string(bytes.view());
}

template <class T>
bool survives_the_wire() {
  Arena arena;
  T value{};
  Filler{arena}.fill(value);
  const std::string bytes = input(encoded(value));
  REQUIRE(encoded(decode<T>(arena, exact(bytes)).value()) == bytes);
  REQUIRE_FALSE(decode<T>(arena, exact(bytes.substr(0, below(bytes.size())))));
  REQUIRE_FALSE(decode<T>(arena, exact(bytes + '\0')));

  const std::string damaged = input(mutated_bytes(bytes));
  Arena own;
  const std::optional<T> decoded = decode<T>(own, exact(damaged));
  REQUIRE(own.size_bytes() <= 65536 + 64 * damaged.size());
  if (decoded) REQUIRE(encoded(*decoded).size() == damaged.size());
  return decoded.has_value();
}

}  // namespace

TEST_CASE("a record comes back as it was sent, and a damaged one costs little") {
  for_random_inputs("steps", survives_the_wire<Step>);
  for_random_inputs("answers", survives_the_wire<Answer>, 3);
}

TEST_CASE("an answer that the host accepts gives a valid report, and passes only what was asked") {
  for_random_inputs("accepted answers", [] {
    Arena arena;
    const Step step{.stage = Stage::kVectorAdd, .route = Route::kNvrtc, .device = 0};
    Answer sent{.check = step.new_check()};
    sent.check.record(arena, one_in(2) ? Status() : invalid_argument({"refused"}));
    sent.check.nvrtc.push(arena, {.library = {.path = "/l", .version = ToolkitVersion{12, 4}}});
    const std::optional<Answer> answer =
        decode<Answer>(arena, exact(input(mutated_bytes(encoded(sent)))));
    if (!answer || !is_valid_answer(step, *answer)) return false;

    Observation seen;
    seen.devices.push(arena, {.ordinal = 0});
    seen.checks.push(arena, answer->check);
    const Conclusion report = test::judged(arena, {ProbeKind::kVectorAdd}, seen);
    if (report.verdict == Verdict::kUsable) REQUIRE(answer->check.error == ErrorKind::kNone);
    Text text;
    write_json(arena, report, text);
    const test::Json json = test::Json::parse(std::string(text.view()));
    REQUIRE(json["checks"][0]["route"].text() == "nvrtc");
    REQUIRE(matches(json["checks"][0]["outcome"].text(), "[a-z-]+"));
    if (!answer->check.nvrtc.empty()) {
      REQUIRE(matches(json["facts"]["nvrtc"][0]["found_by"].text(), "[a-z-]+"));
    }
    text.clear();
    write_text(arena, report, text);
    REQUIRE(is_printable(text.view()));
    return true;
  });
}

TEST_CASE("a count of GPUs past the limit is taken for damage") {
  const Step step{.stage = Stage::kDriverInit};
  const auto accepts = [&](int32_t count) {
    return is_valid_answer(step, {.check = step.new_check(), .device_count = count});
  };
  CHECK(accepts(0));
  CHECK(accepts(4096));
  CHECK_FALSE(accepts(4097));
  CHECK_FALSE(accepts(-1));
}
