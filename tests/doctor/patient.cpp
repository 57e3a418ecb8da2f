#include "tests/doctor/patient.h"

#include <sys/stat.h>
#include <unistd.h>

namespace test {
namespace {

Env clean_environment() {
  Env changes = {"PATH=/nonexistent"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name = std::string(*entry).substr(0, std::string(*entry).find('='));
    for (const char* prefix : {"CUDA", "NV", "LD_LIBRARY_PATH", "SLURM_", "CONDA_", "VIRTUAL_ENV",
                               "PYTHONPATH", "NO_COLOR"}) {
      if (name.starts_with(prefix)) changes.push_back(name);
    }
  }
  return changes;
}

}  // namespace

std::string test_library(const std::string& name) {
  return build_path("tests/doctor/" + name + ".so");
}

Patient::Patient(const std::string& fixture, const Strings& changes)
    : Machine(fixture, changes), clean_(clean_environment()) {
  umask(022);  // trials shun folders that a group can write
  chmod(root().c_str(), 0755);
  if (fixture == "no-gpu") return;
  add_libcuda("/usr/lib", kModuleVersion);
  link("libcuda.so.1", "/usr/lib/libcuda.so");
  copy_file(build_path("tests/fakes/current/libnvidia-ml.so.1"),
            root() + "/usr/lib/libnvidia-ml.so.1");
}

std::string Patient::add_libcuda(const std::string& folder, const std::string& version,
                                 const std::string& from) const {
  const std::string file = "libcuda.so." + (version.empty() ? "1" : version);
  copy_file(from, root() + folder + "/" + file);
  chmod((root() + folder + "/" + file).c_str(), 0755);
  if (!version.empty()) link(file, folder + "/libcuda.so.1");
  return root() + folder;
}

std::string Patient::add_stub(const std::string& folder) const {
  copy_file(test_library("stub"), root() + folder + "/libcuda.so");
  link("libcuda.so", folder + "/libcuda.so.1");
  return root() + folder;
}

std::string Patient::add_file(const std::string& folder, const std::string& name,
                              const std::string& text) const {
  write(folder + "/" + name, text);
  return root() + folder;
}

void Patient::remove_libcuda() const {
  for (const std::string& suffix : Strings{"", ".1", "." + kModuleVersion}) {
    remove("/usr/lib/libcuda.so" + suffix);
  }
}

Said Patient::doctor(const Env& env, const Strings& arguments) const {
  return Said(cli(Strings{"doctor", "--json"} + arguments, env));
}

Said Patient::environment(const Env& env) const {
  return Said(cli({"environment", "--json"}, env));
}

}  // namespace test
