// A simulated machine with its driver installed as a package would, and a clean environment.
#pragma once

#include "tests/support/said.h"

namespace test {

inline const std::string kModuleVersion = "580.178.04";

// A library of this folder: "stub", "compat" or "tool".
std::string test_library(const std::string& name);

class Patient : public Machine {
 public:
  explicit Patient(const std::string& fixture = "h100", const Strings& changes = {});

  // Each puts files into a folder of the machine, and returns that folder's path from outside.
  std::string add_libcuda(
      const std::string& folder, const std::string& version,
      const std::string& from = build_path("tests/fakes/current/libcuda.so.1")) const;
  std::string add_stub(const std::string& folder) const;
  std::string add_file(const std::string& folder, const std::string& name,
                       const std::string& text = "") const;
  void remove_libcuda() const;

  Said doctor(const Env& env = {}, const Strings& arguments = {}) const;
  Said environment(const Env& env) const;

 private:
  ScopedEnv clean_;
};

}  // namespace test
