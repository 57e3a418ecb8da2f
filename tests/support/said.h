// What a probe said in JSON, in the form that tests ask about.
#pragma once

#include "tests/support/test.h"

namespace test {

struct Said {
  explicit Said(const Output& output) : status(output.status) {
    REQUIRE_MESSAGE(output.out.starts_with("{"), output.out, output.err);
    json = Json::parse(output.out);
  }

  std::string verdict() const { return json["verdict"].text(); }
  std::string cause() const { return json["cause"].is_null() ? "" : json["cause"].text(); }
  Strings ids() const { return json["findings"].each("id"); }

  // The ids of the errors and warnings.
  Strings faults() const {
    Strings found;
    for (const Json& each : json["findings"]) {
      if (each["severity"].text() != "info") found.push_back(each["id"].text());
    }
    return found;
  }

  const Json& finding(const std::string& id) const { return json["findings"].find("id", id); }
  std::string fix(const std::string& id) const { return finding(id)["fix"].text(); }
  std::string trial(const std::string& id) const { return finding(id)["trial"].text(); }

  std::string evidence(const std::string& id) const {
    std::string text;
    for (const Json& line : finding(id)["evidence"]) text += line.text() + "\n";
    return text;
  }

  // The summary, the evidence and the fix, a line each.
  std::string about(const std::string& id) const {
    return finding(id)["summary"].text() + "\n" + evidence(id) + fix(id);
  }

  int status;
  Json json;
};

}  // namespace test
