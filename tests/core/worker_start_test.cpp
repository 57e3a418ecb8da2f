// Machines on which the worker cannot start: that is a status with a cause, never a fallback.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstddef>

#include "tests/core/common.h"
#include "tests/support/build_config.h"
#include "tests/support/leftovers.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

struct H100 {
  void check_refused(const std::string& reason, const char* worker = nullptr) const {
    const Failure failure = probe_query(on(machine, {.worker_path = worker})).failure();
    CHECK(failure.status == CUDAPROBE_ERROR_WORKER);
    CHECK_CONTAINS(failure.message, reason);
    CHECK(machine.calls().empty());
  }

  void check_works(const char* worker = nullptr) const {
    CHECK(ids_in(probe_query(on(machine, {.worker_path = worker}))) == Strings{kH100Uuid});
  }

  std::string script(const std::string& text) const {
    std::string path = machine.scratch() / "a worker";
    write_file(path, text);
    chmod(path.c_str(), 0755);
    return path;
  }

  Machine machine{"h100"};
  std::string installed = worker_path();
};

// Makes this process's memfd_create fail whenever it is given one of these flags.
void fail_memfd_create(unsigned flags, unsigned error) {
  sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_memfd_create, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args) + sizeof(uint64_t)),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, flags, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program = {std::size(rules), rules};
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

// Empties a folder for this process alone. Many containers do not allow that.
bool hide(const char* folder) {
  return unshare(geteuid() == 0 ? CLONE_NEWNS : CLONE_NEWNS | CLONE_NEWUSER) == 0 &&
         mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
         mount("none", folder, "tmpfs", 0, nullptr) == 0;
}

void set_limit(decltype(RLIMIT_FSIZE) resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = value;
  REQUIRE(setrlimit(resource, &limit) == 0);
}

constexpr unsigned kMemfdExec = 0x10;

}  // namespace

TEST_CASE_FIXTURE(H100, "where executing from memory is forbidden, the installed worker serves") {
  in_child([&] {
    fail_memfd_create(~0U, EACCES);
    check_refused("CUDAPROBE_WORKER");
    const ScopedEnv named({"CUDAPROBE_WORKER=" + installed});
    check_works();
  });
}

TEST_CASE_FIXTURE(H100, "a kernel that does not know MFD_EXEC") {
  in_child([&] {
    fail_memfd_create(kMemfdExec, EINVAL);
    check_works();
  });
}

TEST_CASE_FIXTURE(H100, "a small file size limit does not kill the host") {
  in_child([&] {
    const ScopedEnv no_log({"FAKE_LOG"});
    set_limit(RLIMIT_FSIZE, 4096);
    check_refused("ulimit -f");
    check_works(installed.c_str());
  });
}

TEST_CASE_FIXTURE(H100, "running out of descriptors at any point leaks none and blames no GPU") {
  in_child([&] {
    const NoLeftovers no_leftovers;
    for (rlim_t limit = 3; limit < 16; ++limit) {
      set_limit(RLIMIT_NOFILE, limit);
      const Report report = probe_query(on(machine));
      set_limit(RLIMIT_NOFILE, 256);
      CAPTURE(limit);
      if (report.failure() == kOk) {
        CHECK(report.cause() == "");
      } else {
        CHECK_CONTAINS(report.failure().message, "Too many open files");
      }
    }
  });
}

TEST_CASE_FIXTURE(H100, "without /proc, the installed worker serves") {
  if (SANITIZED) return skip("a sanitizer needs /proc itself");
  in_child([&] {
    if (!hide("/proc")) return skip("this machine allows no private mounts");
    check_refused("/proc is not mounted");
    check_works(installed.c_str());
  });
}

TEST_CASE_FIXTURE(H100, "the worker needs no /dev/null") {
  in_child([&] {
    if (!hide("/dev")) return skip("this machine allows no private mounts");
    check_works();
  });
}

TEST_CASE_FIXTURE(H100, "a worker that is missing, or is something else") {
  const NoLeftovers no_leftovers;
  check_refused("No such file", "/no/such/worker");
  check_refused("Permission denied", machine.root().c_str());
  check_refused("interpreter", script("#!/no/such/loader\n").c_str());
  check_refused("without a greeting", script("#!/bin/sh\nexit 127\n").c_str());
  check_refused("GLIBC_9.9", script("#!/bin/sh\necho 'version GLIBC_9.9 not found' >&2\n").c_str());
  check_refused("0.0.0", script("#!/bin/sh\nprintf 'hcudaprobe-worker 0.0.0' >&3\n").c_str());
}

TEST_CASE_FIXTURE(H100, "a worker that gives up is not taken for a driver that crashed") {
  const std::string greeting = std::string("hcudaprobe-worker ") + cudaprobe_version();
  check_refused("gave up: out of host memory", script("#!/bin/sh\nprintf '" + greeting +
                                                      "' >&3\nprintf 'fout of host memory' >&3\n")
                                                   .c_str());
}

TEST_CASE_FIXTURE(H100, "a worker that never speaks is ended at the deadline") {
  const NoLeftovers no_leftovers;
  const std::string silent = script("#!/bin/sh\nexec sleep 1000\n");
  const Report report =
      probe_query(on(machine, {.timeout_ms = 200, .worker_path = silent.c_str()}));
  CHECK(report.cause() == "probe.timeout");
}

TEST_CASE_FIXTURE(H100, "the option wins over the variable") {
  const ScopedEnv named({"CUDAPROBE_WORKER=/no/such/worker"});
  check_refused("/no/such/worker");
  check_works(installed.c_str());
}

TEST_CASE("started by hand, the worker says what it is") {
  const Output output = run({worker_path()});
  CHECK(output.status == 2);
  CHECK_CONTAINS(output.err, "libcudaprobe");
}
