// docs/findings.md is written from the catalogue.
#include <map>
#include <set>

#include "lib/diagnosis/finding_id.h"
#include "tests/support/test.h"

using namespace cudaprobe;

namespace {

constexpr const char* kIntroduction = R"(# Findings

Every finding that a report can hold. `cudaprobe explain ID` prints one entry, and needs no driver.

Ids are stable. A report words each finding for the case at hand, and may give it another severity or
action: a fault that the GPU computes in spite of is a warning, for example. "Likely" marks a cause that
is inferred from an error code and its circumstances.

This page is generated from `lib/diagnosis/catalogue/` by `UPDATE_GOLDEN=1 meson test -C build explain`.
)";

// Code spans are taken literally, and the rest must not turn into markup.
std::string cell(std::string_view text) {
  std::string escaped;
  bool in_code = false;
  for (const char character : text) {
    if (character == '`') in_code = !in_code;
    if (character == '|' || (!in_code && (character == '*' || character == '<'))) escaped += '\\';
    escaped += character;
  }
  return " " + escaped + " |";
}

std::string page() {
  std::map<std::string_view, std::string> sections;
  for (const FindingTable& table : kFindingTables) {
    for (const FindingKind& kind : table.rows) {
      sections[kind.id.substr(0, kind.id.find('.'))] +=
          "|" + cell("`" + std::string(kind.id) + "`") + cell(name_of(kind.severity)) +
          cell(name_of(kind.action)) + cell(kind.meaning) + cell(kind.fix) + "\n";
    }
  }
  std::string text = kIntroduction;
  for (const auto& [subject, rows] : sections) {
    text += "\n## " + std::string(subject) + "\n\n";
    text += "| Id | Severity | Action | Meaning | Fix |\n| --- | --- | --- | --- | --- |\n" + rows;
  }
  return text;
}

}  // namespace

TEST_CASE("docs/findings.md is current") {
  test::check_golden("docs/findings.md", page());
}

TEST_CASE("every id is well formed and used once, and can be explained") {
  std::set<std::string_view> seen;
  for (const FindingTable& table : kFindingTables) {
    for (const FindingKind& kind : table.rows) {
      const std::string id(kind.id);
      INFO(id);
      CHECK(seen.insert(kind.id).second);
      CHECK(id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") == std::string::npos);
      CHECK(std::ranges::count(id, '.') == 1);
      CHECK(kind.meaning.ends_with('.'));
      const auto json =
          test::Json::parse(test::run({test::cli_path(), "explain", "--json", id}).out);
      CHECK(json["finding"]["meaning"].text() == std::string(kind.meaning));
    }
  }
}
