// The CLI's arguments, through the program itself. No round gets as far as doing anything.
#include <map>

#include "tests/fuzz/fuzz.h"

namespace {

using namespace fuzz;
using test::operator+;  // NOLINT(misc-unused-using-decls)

constexpr uint64_t kProgramCost = 15;

struct Grammar {
  std::string command;
  // What each option's help shows after its name: nothing, a word, or choices.
  std::map<std::string, std::string> values = {{"--help", ""}, {"-h", ""}};
  bool takes_operands = false;
};

Grammar grammar_in_help(const std::string& command) {
  Grammar grammar{command};
  for (const std::string& line :
       test::lines(test::run({test::cli_path(), command, "--help"}).out)) {
    grammar.takes_operands |= matches(line, "Usage: .*\\[OPTION]\\.\\.\\. .+");
    const Strings part = match(line, "  (--[a-z-]+)(, (--[a-z-]+))?( ([^ ]+))?( .*)?");
    if (part.empty()) continue;
    grammar.values[part[1]] = part[5];
    if (!part[3].empty()) grammar.values[part[3]] = part[5];
  }
  return grammar;
}

bool is_offered(const std::string& shown, const std::string& value) {
  if (!test::contains(shown, "|")) return true;
  const std::string choice = "(" + fields_of(shown, ",")[0] + ")";
  return matches(value, shown.ends_with(",...") ? choice + "(," + choice + ")*" : choice);
}

bool model_is_well_formed(const Grammar& grammar, const Strings& words) {
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--") return grammar.takes_operands || i + 1 == words.size();
    if (!matches(words[i], "-.+")) {
      if (!grammar.takes_operands) return false;
      continue;
    }
    const Strings part = match(words[i], "([^=]*)(=(.*))?");
    const auto option = grammar.values.find(part[1]);
    if (option == grammar.values.end()) return false;
    const bool is_attached = !part[2].empty();
    if (option->second.empty() ? is_attached : !is_attached && ++i == words.size()) return false;
    if (!is_offered(option->second, is_attached ? part[3] : words[i])) return false;
  }
  return true;
}

bool is_number_within(const std::string& text, long double least, long double most) {
  char* end = nullptr;
  const long double number = strtold(text.c_str(), &end);
  return *end == '\0' && number >= least && number <= most;
}

struct ValueRule {
  std::string option;
  Strings samples;
  std::function<bool(const std::string&)> is_valid;
};

bool is_size(const std::string& text) {
  const Strings part = match(text, "(.*[^KkMmGgTtIiBb])(([KkMmGgTt])[Ii]?)?[Bb]?");
  if (part.empty() || part[1] == text) return false;
  const size_t power = part[3].empty() ? 0 : 1 + std::string("KMGT").find(toupper(part[3][0]));
  const long double unit = uint64_t{1} << (10 * power);
  return is_number_within(part[1], 1 / unit, (1e18L - 64) / unit);
}

const ValueRule kValueRules[] = {
    {"--timeout",
     {"60", "0.5", "1e3"},
     [](auto& text) { return is_number_within(text, 1e-323L, 1e9); }},
    {"--expect-gpus",
     {"8"},
     [](auto& text) { return matches(text, "[0-9]+") && is_number_within(text, 1, UINT64_MAX); }},
    {"--min-free-memory", {"500M", "20GiB", "1.5t", "4096B"}, is_size},
    {"--min-capability",
     {"8.0", "12.1"},
     [](auto& text) {
       return matches(text, "[0-9]+\\.[0-9]") && is_number_within(text, 1, 255.95);
     }},
    {"--route",
     {"ptx", "cubin,nvrtc", "all"},
     [](auto& text) { return matches(text + ",", "((cubin|ptx|runtime|nvrtc|all),)+"); }},
};

}  // namespace

TEST_CASE("a command takes just the options that its help lists") {
  std::vector<Grammar> grammars;
  for (const char* command : {"doctor", "inspect", "jit", "health"}) {
    grammars.push_back(grammar_in_help(command));
  }
  for_random_inputs(
      "command lines",
      [&] {
        const Grammar grammar = one_of(grammars);
        Strings words(below(5));
        for (std::string& word : words) {
          const auto [name, shown] =
              *std::next(grammar.values.begin(), below(grammar.values.size()));
          const std::string value = one_of(fields_of(shown, "|,"));
          word = one_of({name, name + "=" + value, name + "=" + value, value, "--", "-"});
          if (one_in(4)) word = mutated_text(word);
        }
        input(grammar.command + " | " + joined(words, " | "));
        const test::Output output =
            test::run(Strings{test::cli_path(), grammar.command, "--help"} + words);
        const bool is_well_formed = model_is_well_formed(grammar, words);
        REQUIRE(output.status == (is_well_formed ? 0 : 2));
        REQUIRE(test::lines(output.err).size() == (is_well_formed ? 0 : 1));
        REQUIRE(is_printable(output.err));
        return is_well_formed;
      },
      kProgramCost);
}

TEST_CASE("an option's value is taken, or refused by name") {
  const test::Scratch folder;
  for_random_inputs(
      "values of options",
      [&] {
        const ValueRule rule = one_of(kValueRules);
        const std::string value = mutated_text(one_of(rule.samples));
        const test::Output output =
            test::run({test::cli_path(), "doctor", "--root", folder / "absent",
                       input(rule.option + "=" + value)});
        REQUIRE(output.status == 2);
        REQUIRE(test::contains(output.err, rule.is_valid(value)
                                               ? "cannot use the root"
                                               : fields_of(rule.option, "-").back()));
        return rule.is_valid(value);
      },
      kProgramCost);
}
