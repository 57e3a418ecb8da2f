// Machines and environments of any size, for the tests of scale and for its benchmark.
#pragma once

#include <array>
#include <cstdio>
#include <string>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace large {

using test::Strings;

inline std::string uuid_of(int gpu) {
  return "GPU-" + std::to_string(10000000 + gpu) + "-7d44-4f06-9b3e-0123456789ab";
}

// Lines for a fixture. The GPUs are peers in groups of four.
inline Strings gpus(int count) {
  Strings lines = {"gpus = " + std::to_string(count)};
  for (int gpu = 0; gpu < count; ++gpu) {
    std::array<char, 32> address{};
    snprintf(address.data(), address.size(), "0000:%02x:00.0", gpu + 1);
    const std::string key = "gpu" + std::to_string(gpu);
    lines.push_back(key + ".uuid = " + uuid_of(gpu));
    lines.push_back(key + ".pci_address = " + address.data());
    lines.push_back(key + ".peer_group = " + std::to_string(gpu / 4));
  }
  return lines;
}

// "0,1,2", with any prefix before each number.
inline std::string numbered(const std::string& prefix, int count, char separator) {
  std::string list;
  for (int i = 0; i < count; ++i) list += prefix + std::to_string(i) + separator;
  list.pop_back();
  return list;
}

// Makes the folders, each with one file of this name, and returns a list of them.
inline std::string folders(const std::string& parent, int count, const std::string& file) {
  for (int i = 0; i < count; ++i)
    test::write_file(parent + "/" + std::to_string(i) + "/" + file, "");
  return numbered(parent + "/", count, ':');
}

// The fake driver comes last.
inline std::string library_path(const std::string& entries) {
  return "LD_LIBRARY_PATH=" + entries + ":" + test::build_path("tests/fakes/current");
}

// Variables of 500 bytes each.
inline test::Env padding(const std::string& prefix, int bytes) {
  test::Env variables;
  for (int i = 0; i < bytes / 500; ++i) {
    variables.push_back(prefix + std::to_string(i) + "=");
    variables.back().resize(499, 'x');
  }
  return variables;
}

}  // namespace large
