// Limits and sandboxes, which a worker inherits, and a host that is in its own worker's way.
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <csignal>

#include "tests/machine/diagnosed.h"
#include "tests/support/build_config.h"
#include "tests/support/driver.h"
#include "tests/support/report.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

Diagnosed limited(const Machine& machine, const std::string& limit, const std::string& fault = "") {
  return Diagnosed(run({"prlimit", limit, cli_path(), "--json", "--root", machine.root()},
                       {"FAKE_FAULT=" + fault}));
}

Diagnosed own_doctor(const Machine& machine, int32_t in_process = 0) {
  const cudaprobe_options options = on(machine, {.size = sizeof options, .in_process = in_process});
  return Diagnosed(Report([&](auto... outputs) {
                     return cudaprobe_probe_doctor(&options, nullptr, outputs...);
                   }).render(CUDAPROBE_FORMAT_JSON));
}

}  // namespace

TEST_CASE("a limit on address space") {
  if (SANITIZED) return skip("a sanitizer needs terabytes of address space");
  const std::string limit = "--as=4294967296";
  const Machine machine("h100");
  CHECK(limited(machine, limit).faults() == kNoFaults);
  CHECK(limited(machine, limit, "cuInit=999").faults() == kUnsettled);
  CHECK(doctor(machine, {}, {"FAKE_FAULT=cuInit=2"}).faults() == kUnsettled);
  for (const std::string fault : {"cuInit=2", "cuDevicePrimaryCtxRetain=2"}) {
    const Diagnosed said = limited(machine, limit, fault + ",address-space-below=16000000000");
    CHECK(said.faults() == Strings{"process.address-space-limit"});
    CHECK_CONTAINS(said.about("process.address-space-limit"), "4096 MiB");
  }
  const Machine full("h100", {"free_memory_bytes = 1000"});
  CHECK(limited(full, limit).faults() == Strings{"device.out-of-memory"});
}

// Likewise.
TEST_CASE("a host that has used up its address space is warned, though its worker computes") {
  if (SANITIZED) return skip("a sanitizer needs terabytes of address space");
  const Machine machine("h100");
  in_child([&] {
    const rlimit limit = {size_t{16} << 30, size_t{16} << 30};
    REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
    CHECK(own_doctor(machine).faults() == kNoFaults);
    REQUIRE(mmap(nullptr, size_t{14} << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
            MAP_FAILED);
    CHECK(own_doctor(machine).faults() == Strings{"process.address-space-limit"});
  });
}

TEST_CASE("a limit on open files") {
  const Machine machine("h100");
  CHECK(limited(machine, "--nofile=12", "").verdict() == "usable");
  CHECK(limited(machine, "--nofile=12", "cuInit=100,open-files-below=32").faults() ==
        Strings{"process.open-file-limit"});
  CHECK(limited(machine, "--nofile=40").faults() == kNoFaults);
  CHECK(limited(machine, "--nofile=1024", "cuInit=999").faults() == kUnsettled);
}

TEST_CASE("a fix by ulimit is tried") {
  const Machine machine("h100");
  const std::string id = "process.open-file-limit";
  const Diagnosed said = limited(machine, "--nofile=12:4096", "cuInit=100,open-files-below=32");
  CHECK(said.fix(id) == "ulimit -S -n 1024");
  CHECK(said.trial(id) == "passed");
  CHECK(said.finding(id)["edits"].each("name") == Strings{"open-files"});
  CHECK(said.finding(id)["edits"].each("value") == Strings{"1024"});
  CHECK(limited(machine, "--nofile=12:100", "cuInit=100,open-files-below=32").fix(id) ==
        "ulimit -S -n 100");
  // The limit is not the cause, and the trial shows that.
  CHECK(limited(machine, "--nofile=12:4096", "cuInit=100").faults() ==
        Strings{"device.none-visible"});
}

TEST_CASE("so is one for address space") {
  if (SANITIZED) return skip("a sanitizer needs terabytes of address space");
  const Machine machine("h100");
  const Diagnosed space =
      limited(machine, "--as=4294967296:unlimited", "cuInit=2,address-space-below=16000000000");
  CHECK(space.fix("process.address-space-limit") == "ulimit -v unlimited");
  CHECK(space.trial("process.address-space-limit") == "passed");
  const Diagnosed refuted = limited(machine, "--as=4294967296:unlimited", "cuInit=2");
  CHECK_LACKS(refuted.evidence("driver.init-failed"), "address space is not limited");
}

TEST_CASE("a hard limit that may not be raised gets no command that would fail") {
  const Machine machine("h100");
  const Diagnosed said(
      run(Strings{"prlimit", "--nofile=12"} +
              (geteuid() == 0 ? Strings{"setpriv", "--bounding-set=-sys_resource"} : Strings{}) +
              Strings{cli_path(), "--json", "--root", machine.root()},
          {"FAKE_FAULT=cuInit=100,open-files-below=32"}));
  CHECK(said.trial("process.open-file-limit") == "not-tried");
  CHECK_CONTAINS(said.evidence("process.open-file-limit"), "hard limit");
  CHECK(said.finding("process.open-file-limit")["edits"].size() == 0);
}

TEST_CASE("a sandbox is blamed only for what it is seen to forbid") {
  const Machine machine("h100");
  const Env refused = {"FAKE_FAULT=cuInit=304", "CUDAPROBE_WORKER=" + worker_path()};
  in_child([&] {
    filter_call(SYS_reboot, SECCOMP_RET_ERRNO | EPERM);  // as any container has
    CHECK(doctor(machine, {}, refused).faults() == kUnsettled);
    filter_call(SYS_memfd_create, SECCOMP_RET_ERRNO | EPERM);
    CHECK(doctor(machine, {}, {refused[1]}).faults() == kNoFaults);
    const Diagnosed said = doctor(machine, {}, refused);
    CHECK(said.faults() == Strings{"process.sandbox"});
    CHECK_CONTAINS(said.about("process.sandbox"), "memfd_create");
  });
}

TEST_CASE("a worker that seccomp kills is not a crash of the driver") {
  const Machine machine("h100", {"attribute.20 = 3"});  // for which the fake driver calls flock
  in_child([&] {
    filter_call(SYS_flock, SECCOMP_RET_KILL_PROCESS);
    CHECK(doctor(machine).faults() == Strings{"process.sandbox"});
  });
}

TEST_CASE("a host that holds an exclusive-mode GPU is not told that it is busy") {
  const Machine machine("h100", {"attribute.20 = 3"});
  in_child([&] {
    enter_primary_context();
    const Diagnosed said = own_doctor(machine);
    CHECK(said.faults() == Strings{"process.holds-exclusive-gpu"});
    CHECK(said.verdict() == "unknown");
    CHECK(own_doctor(machine, 1).verdict() == "usable");
    CHECK(doctor(machine).faults() == Strings{"device.held-exclusively"});
  });
}

TEST_CASE("a host that has only started CUDA does not hold the GPU") {
  const Machine machine("h100", {"attribute.20 = 3", "held_elsewhere = 1"});
  in_child([&] {
    REQUIRE(cu("cuInit", 0) == 0);
    CHECK(own_doctor(machine).faults() == Strings{"device.held-exclusively"});
  });
}
