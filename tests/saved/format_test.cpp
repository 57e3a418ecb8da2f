// The saved file is a public format, so a change to a list of fields or names must be on purpose.
#include <set>

#include "lib/saved/field_reader.h"
#include "lib/saved/read.h"
#include "lib/saved/write.h"
#include "tests/support/test.h"

using namespace cudaprobe;

namespace {

template <class T>
std::string type_of(const T& value) {
  if constexpr (NamedEnum<T>) {
    std::set<std::string> names;
    for (const EnumName& each : names_of(value))
      names.insert(*each.name != '\0' ? each.name : "none");
    std::string text = "one of";
    for (const std::string& name : names) text += " \"" + name + '"';
    return text;
  } else if constexpr (std::same_as<T, bool>) {
    return "boolean";
  } else if constexpr (std::integral<T>) {
    return (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof value);
  } else {
    return std::same_as<T, double> ? "number" : "text";
  }
}

// Gives every field a value, and lists them.
class Sampler {
 public:
  template <class T>
  void fill(T& value, const std::string& path) {
    if constexpr (HasFields<T>) {
      value.visit_fields(
          [&](const char* name, auto& field, Tag) { fill(field, path + "." + name); });
    } else {
      fields.insert(path + ": " + type_of(value));
      if constexpr (std::same_as<T, std::string_view>) value = text_for(path);
    }
  }

  template <class T>
  void fill(std::optional<T>& value, const std::string& path) {
    fill(*(value = T{}), path + "?");
  }

  template <class T>
  void fill(List<T>& items, const std::string& path) {
    items.push(arena_, T{});
    fill(items[0], path + "[]");
  }

  void fill(List<Attribute>& attributes, const std::string& path) {
    attributes.push(arena_, {1, 1024});
    fields.insert(path + ": attributes");
  }

  std::set<std::string> fields;

 private:
  static std::string_view text_for(const std::string& path) {
    if (path.ends_with("variables[].name")) return "CUDA_HOME";
    if (path.ends_with(".link_name")) return "cudart";
    return path.ends_with(".detail") ? "not UTF-8: \xff" : "text";
  }

  Arena arena_;
};

std::string frozen_path(int64_t version, const std::string& suffix) {
  return test::source_path("tests/saved/format/" + std::to_string(version) + suffix);
}

void check_frozen(const std::string& suffix, const std::string& actual) {
  const std::string path = frozen_path(kSavedVersion, suffix);
  if (getenv("UPDATE_FORMAT") != nullptr) test::write_file(path, actual);
  const test::Strings frozen = test::lines(test::read_file(path));
  const test::Strings now = test::lines(actual);
  const auto [left, right] = std::ranges::mismatch(frozen, now);
  INFO("Raise kSavedVersion, unless this one is not yet released. UPDATE_FORMAT=1 then writes ",
       path);
  CHECK((left == frozen.end() ? "" : *left) == (right == now.end() ? "" : *right));
}

}  // namespace

TEST_CASE("the fields and the names are those of this version") {
  Sampler sampler;
  Saved saved;
  sampler.fill(saved.request, "request");
  sampler.fill(saved.observation, "observation");
  std::string fields;
  for (const std::string& line : sampler.fields) fields += line + "\n";
  // A variable that an older release does not know makes it refuse the file.
  std::set<std::string> variables;
  for (const VariableSpec& spec : variable_specs()) variables.emplace(spec.name);
  for (const std::string& name : variables) fields += "variable " + name + "\n";
  // So does a new key of an attribute.
  int number = 0;
  for (const std::string_view key : kAttributeKeys)
    fields += "attribute " + std::to_string(++number) + " " + std::string(key) + "\n";
  check_frozen(".txt", fields);

  Text file;
  REQUIRE(write_saved(saved, false, file));
  check_frozen(".json", std::string(file.view()));
}

TEST_CASE("the sample of every version is read in full") {
  for (int64_t version = 1; version <= kSavedVersion; ++version) {
    Arena arena;
    const Result<Saved> saved = read_saved(arena, test::read_file(frozen_path(version, ".json")));
    REQUIRE_MESSAGE(saved, std::string(saved.error().message));
    CHECK(saved->observation.missing_fields.empty());
    CHECK(saved->observation.checks[0].detail == "not UTF-8: \xff");
  }
}

TEST_CASE("only a file of an older version may lack an optional") {
  for (const bool is_older : {false, true}) {
    Arena arena;
    FieldReader reader(arena, R"({"major": 12})", is_older);
    ToolkitVersion version;
    REQUIRE(reader.read(version));
    CHECK(version == ToolkitVersion{12});
    CHECK(reader.missing().size() == (is_older ? 0 : 1));
  }
}
