// Makes each fault on a healthy GPU, for one process, and prints what the doctor and nvidia-smi
// say. Nothing outside that process's environment, limits and private mounts is changed.
// tests/machine/hardware_test.cpp has the faults of nodes, limits and memory.
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "tests/doctor/patient.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

// Shell commands make it.
struct Fault {
  std::string name;
  std::string commands;
};

Output run_with(const Fault& fault, const Strings& command) {
  const std::string script = "set -e\n" + fault.commands + "\nexec \"$@\"";
  const Strings shell = Strings{"bash", "-c", script, "bash"} + command;
  return run(contains(fault.commands, "mount ") ? Strings{"unshare", "--mount"} + shell : shell);
}

void expect(const Fault& fault, const std::string& cause, const std::string& trial = "not-tried") {
  CAPTURE(fault.name);
  const auto start = std::chrono::steady_clock::now();
  const Output output = run_with(fault, {cli_path(), "doctor", "--json"});
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const Said said(output);
  INFO(output.out.substr(0, output.out.find("\"devices\"")));
  CHECK(said.faults() == Strings{cause});
  CHECK(said.cause() == cause);
  if (said.cause() != cause) return;
  CHECK(said.trial(cause) == trial);
  const Output smi = run_with(fault, {"nvidia-smi", "-L"});
  printf("| %s | %s | %s | %.2f s | %.40s |\n", fault.name.c_str(), cause.c_str(),
         said.trial(cause).c_str(), time.count(),
         smi.status == 0 ? "fine" : lines(smi.out + smi.err + "\n")[0].c_str());
}

Fault first_on_path(const std::string& name, const std::string& folder) {
  return {name, "export LD_LIBRARY_PATH='" + folder + "'${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"};
}

Said healthy() {
  return Said(run({cli_path(), "doctor", "--json"}));
}

}  // namespace

TEST_CASE("the healthy machine gets no warning, at any depth") {
  for (const char* depth : {"passive", "query", "compute", "full"}) {
    const Output output = run({cli_path(), "doctor", "--json", "--depth", depth});
    INFO(output.out.substr(0, output.out.find("\"devices\"")));
    CHECK(Said(output).faults() == Strings{});
  }
  CHECK(healthy().verdict() == "usable");
}

TEST_CASE("the mask is read as the real driver reads it") {
  const std::string uuid = healthy().json["devices"][0]["uuid"].text();
  std::string capitals = uuid;
  for (char& letter : capitals) letter = static_cast<char>(toupper(letter));
  for (const std::string& mask : Strings{"-0",
                                         "0x0",
                                         "0,99,0",
                                         "0,00",
                                         "\t0",
                                         "4294967296",
                                         "0,,0",
                                         " " + uuid,
                                         uuid + " ",
                                         uuid + "\r",
                                         uuid + "x",
                                         uuid + "0",
                                         uuid.substr(0, 8) + "x",
                                         uuid.substr(0, 8) + " ",
                                         "GPU--",
                                         "GPU-x",
                                         "-4294967296",
                                         uuid.substr(0, 5),
                                         uuid.substr(0, 13),
                                         capitals,
                                         uuid.substr(4),
                                         uuid + ", " + uuid,
                                         "GPU-" + replaced(uuid.substr(4), "-", ""),
                                         "0," + uuid,
                                         uuid + ",0"}) {
    CAPTURE(mask);
    const Env env = {"CUDA_VISIBLE_DEVICES=" + mask};
    const Said real(run({cli_path(), "query", "--json"}, env));
    CHECK(Said(run({cli_path(), "environment", "--json"}, env)).cause() == real.cause());
  }
}

TEST_CASE("faults in variables") {
  const auto with = [](const std::string& assignment) {
    return Fault{assignment, "export " + assignment};
  };
  expect(with("CUDA_VISIBLE_DEVICES="), "env.visible-devices-empty", "passed");
  expect(with("CUDA_VISIBLE_DEVICES='\"0\"'"), "env.visible-devices-invalid", "passed");
  expect(with("CUDA_VISIBLE_DEVICES=" + std::to_string(healthy().json["devices"].size())),
         "env.visible-devices-no-match", "passed");
  expect(with("CUDA_VISIBLE_DEVICES=0,0"), "env.visible-devices-duplicate", "passed");
  expect(with("CUDA_DEVICE_ORDER=pci_bus_id"), "env.device-order-invalid", "passed");
  expect(with("CUDA_DISABLE_PTX_JIT=1"), "env.ptx-jit-disabled", "passed");
  expect(with("CUDA_FORCE_PTX_JIT=1"), "env.debugging");
  expect({"an injected library that crashes",
          "export TOOL_CRASHES=1 CUDA_INJECTION64_PATH=" + test_library("tool")},
         "env.injection-crashes", "passed");
}

TEST_CASE("a search finds a preloaded library that no rule knows") {
  expect({"a preloaded library that breaks ioctl", "export LD_PRELOAD=" + test_library("meddler")},
         "env.breaks-cuda", "passed");
}

TEST_CASE("faults in libraries") {
  const Scratch scratch;
  const std::string toolkit_stub = "/usr/local/cuda/lib64/stubs/libcuda.so";
  make_link(exists(toolkit_stub) ? toolkit_stub : test_library("stub"),
            scratch / "stub/libcuda.so.1");
  const Fault stub = first_on_path("the stub first on the path", scratch / "stub");
  expect(stub, "library.stub", "passed");
  CHECK(Said(run_with(stub, {cli_path(), "--json", "--depth", "passive"})).cause() ==
        "library.stub");

  write_file(scratch / "empty/libcuda.so.1", "");
  expect(first_on_path("an empty libcuda.so.1", scratch / "empty"), "library.broken", "passed");

  write_file(scratch / "jit/libnvidia-ptxjitcompiler.so.1", "");
  expect(first_on_path("an empty PTX compiler", scratch / "jit"), "library.ptx-compiler-missing",
         "passed");
}

TEST_CASE("compat libraries that are older than the driver") {
  const char* folders = getenv("OLD_COMPAT_FOLDERS");
  if (folders == nullptr || *folders == '\0') return skip_optional("OLD_COMPAT_FOLDERS names none");
  for (const std::string& folder : lines(replaced(folders, ":", "\n"))) {
    expect(first_on_path(folder, folder), "library.compat-too-old", "passed");
  }
}

TEST_CASE("no driver library") {
  if (geteuid() != 0) return skip("it needs root");
  const Scratch scratch;
  const Json facts = healthy().json["facts"];
  const std::string libcuda = facts["libcuda"]["path"].text();
  // The folder is covered by one with links to all its other files. The loader's cache still names
  // the library, so even a container does not look like one that was started without GPUs.
  expect({"no driver library", "mount -t tmpfs none " + scratch.path() + "; cd " + scratch.path() +
                                   "; mkdir old new\n"
                                   "folder=$(dirname " +
                                   libcuda +
                                   "); mount --bind $folder old\n"
                                   "find $PWD/old -mindepth 1 -maxdepth 1 ! -name 'libcuda.so*' ! "
                                   "-name 'libnvidia-ml.so*' -exec ln -st new {} +\n"
                                   "mount --bind new $folder"},
         "library.missing");
}
