// Where files are read, and what becomes of a read that never returns.
#include <sys/stat.h>

#include <cstdlib>

#include "tests/support/said.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

std::string fakes() {
  return std::getenv("LD_LIBRARY_PATH");
}

void make_pipe(const Machine& machine, const std::string& path) {
  machine.write(path, "");
  machine.remove(path);
  REQUIRE(mkfifo((machine.root() + path).c_str(), 0600) == 0);
}

}  // namespace

TEST_CASE("a system file that blocks costs a finding, and no pass") {
  for (const char* path : {"/proc/driver/nvidia/version", "/proc/cmdline"}) {
    const Machine machine("h100");
    make_pipe(machine, path);
    const Said said(machine.cli({"doctor", "--json", "--timeout", "3"}));
    CHECK(said.cause() == "probe.read-timeout");
    CHECK(said.status == 3);
  }
}

TEST_CASE("a dead mount on the library path is named") {
  const Machine machine("h100");
  const std::string folder = machine.scratch() / "nfs";
  write_file(folder + "/file", "");
  for (const char* probe : {"doctor", "query", "list", "environment", "health", "inspect"}) {
    INFO(probe);
    const Output output = run({ODD_HOST, "dead-mount", folder, probe, machine.root()},
                              {"LD_LIBRARY_PATH=" + folder + ":" + fakes()});
    if (output.status == kSkipped) return skip("FUSE cannot be mounted here");
    const Said said(output);
    CHECK(said.verdict() == "unknown");
    if (probe != std::string("inspect"))
      CHECK_CONTAINS(said.evidence("probe.read-timeout"), folder);
  }
}

TEST_CASE("a dead mount as the root or as a file to inspect does not hold the caller") {
  const Machine machine("h100");
  const std::string folder = machine.scratch() / "nfs";
  write_file(folder + "/file", "");
  const Output root = run({ODD_HOST, "dead-mount", folder, "doctor", folder + "/root"});
  if (root.status == kSkipped) return skip("FUSE cannot be mounted here");
  CHECK_CONTAINS(Said(root).evidence("probe.read-timeout"), folder);
  const Said files(run({ODD_HOST, "dead-mount", folder, "inspect", machine.root()}));
  CHECK(files.verdict() == "unknown");
  CHECK_CONTAINS(files.evidence("binary.skipped"), folder);
  CHECK(files.json["findings"].each("id") == Strings{"binary.skipped"});
}

TEST_CASE("a dead mount in a variable is named, whatever else hangs") {
  const Machine machine("h100");
  const std::string folder = machine.scratch() / "nfs";
  write_file(folder + "/file", "");
  for (const std::string fault : {"", "nvmlInit_v2=hang"}) {
    INFO(fault);
    const Output output = run({ODD_HOST, "dead-mount", folder, "doctor", machine.root()},
                              {"CUDA_HOME=" + folder + "/cuda", "FAKE_FAULT=" + fault});
    if (output.status == kSkipped) return skip("FUSE cannot be mounted here");
    const Said said(output);
    CHECK(said.verdict() == "unknown");
    CHECK_CONTAINS(said.evidence("probe.read-timeout"), folder + "/cuda");
  }
}

TEST_CASE("a file is anonymous even if the first read hangs") {
  const Machine machine("h100");
  make_pipe(machine, "/proc/driver/nvidia/version");
  const std::string path = machine.scratch() / "saved.json";
  machine.cli({"doctor", "--timeout", "2", "--save", path, "--anonymous"},
              {"HOME=" + machine.root()});
  CHECK_CONTAINS(read_file(path), "/home/user/proc/driver/nvidia/version");
  CHECK(read_file(path).find(machine.root()) == std::string::npos);
}

TEST_CASE("a file to inspect is not written over") {
  const Machine machine("h100");
  const std::string path = machine.scratch() / "program";
  write_file(path, "precious");
  for (const char* option : {"--save", "--output"}) {
    CHECK(machine.cli({"inspect", path, "--arch", "90", option, path}).status == 2);
    CHECK(read_file(path) == "precious");
  }
}

TEST_CASE("a file that is replayed from standard input is not written over") {
  const Machine machine("h100");
  const std::string path = machine.scratch() / "saved.json";
  machine.cli({"list", "--save", path});
  const std::string saved = read_file(path);
  CHECK(run({"sh", "-c", R"("$0" replay - --output "$1" <"$1")", cli_path(), path}).status == 2);
  CHECK(read_file(path) == saved);
}

TEST_CASE("a host that has set its title keeps its library path") {
  const Machine machine("h100");
  for (const std::string& path : {fakes(), "/nowhere:" + fakes() + "/"}) {
    const Said said(
        run({ODD_HOST, "title", "", "doctor", machine.root()}, {"LD_LIBRARY_PATH=" + path}));
    CHECK(said.verdict() == "usable");
    CHECK(said.json["facts"]["environment"]["LD_LIBRARY_PATH"].text() == path);
  }
}

TEST_CASE("absolute links lead to the root's files, not the running machine's") {
  const Machine machine("h100");
  const std::string driver = "/usr/lib/x86_64-linux-gnu/nvidia/current/libcuda.so.1";
  machine.write(driver, read_file(fakes() + "/libcuda.so.1"));
  machine.link(driver, "/etc/alternatives/nvidia--libcuda.so.1");
  machine.link("/etc/alternatives/nvidia--libcuda.so.1", "/usr/lib/libcuda.so.1");
  machine.write("/opt/toolkit/lib64/libcudart.so.12.4.127", "");
  machine.link("/opt/toolkit", "/etc/alternatives/cuda");
  machine.link("/etc/alternatives/cuda", "/usr/local/cuda");
  machine.write("/run/release", "9.9.9\n");
  machine.remove("/proc/sys/kernel/osrelease");
  machine.link("/run/release", "/proc/sys/kernel/osrelease");

  const Said said(machine.cli({"doctor", "--json"}, {with_no_driver(), "CUDA_HOME", "CUDA_PATH"}));
  const Json& facts = said.json["facts"];
  CHECK(said.verdict() == "usable");
  CHECK(facts["libcuda"]["path"].text() == machine.root() + driver);
  CHECK(facts["toolkits"].each("root") == Strings{machine.root() + "/opt/toolkit"});
  CHECK(facts["machine"]["kernel"].text() == "9.9.9");
}
