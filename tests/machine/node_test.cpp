// Device nodes, and the platforms that have their own: containers, WSL2 and Jetson.
#include <linux/seccomp.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "lib/diagnosis/machine/machine_rules.h"
#include "lib/diagnosis/rules.h"
#include "tests/machine/diagnosed.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

const Env kNoDevice = {"FAKE_FAULT=cuInit=100"};
const Env kUnknownError = {"FAKE_FAULT=cuInit=999"};

void set_mode(const Machine& machine, const std::string& path, mode_t mode) {
  REQUIRE(chmod((machine.root() + path).c_str(), mode) == 0);
}

// As a device cgroup would: by EPERM, whatever the mode.
void deny_devices() {
#ifdef SYS_access
  const Argument read_write = {1, R_OK | W_OK};
  filter_call(SYS_access, SECCOMP_RET_ERRNO | EPERM, &read_write);
#else
  const Argument read_write = {2, R_OK | W_OK};
  filter_call(SYS_faccessat, SECCOMP_RET_ERRNO | EPERM, &read_write);
#endif
}

void let_users_create_nodes(const Machine& machine) {
  machine.write("/usr/bin/nvidia-modprobe", "");
  set_mode(machine, "/usr/bin/nvidia-modprobe", 04755);
}

// The fake driver works, and nothing of a Linux desktop's driver is to be seen.
struct Elsewhere {
  Elsewhere() {
    for (const char* path :
         {"/dev", "/proc/driver", "/sys/module", "/sys/bus/pci/devices/0000:00:06.0"}) {
      machine.remove(path);
    }
  }
  Machine machine{"h100"};
};

}  // namespace

TEST_CASE("a missing node is named") {
  for (const std::string node : {"/dev/nvidia0", "/dev/nvidiactl"}) {
    const Machine machine("h100");
    machine.remove(node);
    const Diagnosed said = doctor(machine, {}, kNoDevice);
    CHECK(said.faults() == Strings{"devnode.missing"});
    CHECK_CONTAINS(said.json["headline"].text(), node);
  }
}

TEST_CASE("the UVM node is judged after cuInit, which may create it") {
  const Machine machine("h100");
  let_users_create_nodes(machine);
  machine.remove("/dev/nvidia-uvm");
  CHECK(doctor(machine).faults() == kNoFaults);
  CHECK(doctor(machine, {}, kUnknownError).faults() == Strings{"devnode.uvm-missing"});
  machine.write("/proc/devices", "Character devices:\n195 nvidia\n195 nvidiactl\n");
  CHECK(doctor(machine, {}, kUnknownError).faults() == Strings{"module.uvm-not-loaded"});
}

TEST_CASE("a missing UVM node is no fault if cuInit has not had its chance to create it") {
  if (contains(read_file("/proc/self/status"), "NoNewPrivs:\t1") && geteuid() != 0) {
    return skip("under NoNewPrivs, only root can create a node");
  }
  const Machine machine("h100");
  let_users_create_nodes(machine);
  machine.remove("/dev/nvidia-uvm");
  CHECK(doctor(machine, {"--depth", "passive"}).faults() == kNoFaults);
  CHECK(doctor(machine, {}, {"CUDA_DEVICE_ORDER=x"}).faults() ==
        Strings{"env.device-order-invalid"});
}

TEST_CASE("in a container nothing creates it, so it is a fault beside another") {
  const Machine machine("h100");
  machine.write("/run/.containerenv", "");
  machine.remove("/dev/nvidia-uvm");
  CHECK(doctor(machine, {"--depth", "passive"}).faults() == Strings{"devnode.uvm-missing"});
  CHECK(doctor(machine, {}, {"CUDA_DEVICE_ORDER=x"}).faults() ==
        Strings{"env.device-order-invalid", "devnode.uvm-missing"});
}

static bool make_null_device(const Machine& machine, const std::string& path) {
  machine.remove(path);
  return mknod((machine.root() + path).c_str(), S_IFCHR | 0666, makedev(1, 3)) == 0;
}

TEST_CASE("a node must have the driver's numbers") {
  const Machine machine("h100");
  SUBCASE("nvidia-uvm's are in /proc/devices") {
    if (!make_null_device(machine, "/dev/nvidia-uvm")) return skip("making a node takes root");
    const Diagnosed said = doctor(machine, {}, kUnknownError);
    CHECK(said.faults() == Strings{"devnode.wrong-device"});
    CHECK_CONTAINS(said.about("devnode.wrong-device"),
                   "is device 1:3, and the kernel gave nvidia-uvm 239:0");
    machine.remove("/proc/devices");
    CHECK(doctor(machine, {}, kUnknownError).faults() == kUnsettled);
  }
  SUBCASE("the others' are fixed") {
    if (!make_null_device(machine, "/dev/nvidia0")) return skip("making a node takes root");
    machine.remove("/dev/nvidiactl");
    machine.write("/dev/nvidiactl/a-folder", "");
    const Diagnosed said = doctor(machine, {}, kNoDevice);
    CHECK(said.faults() == Strings{"devnode.wrong-device"});
    CHECK_CONTAINS(said.about("devnode.wrong-device"), "/dev/nvidia0 is device 1:3");
    CHECK_CONTAINS(said.about("devnode.wrong-device"), "/dev/nvidiactl is not a character device");
  }
}

TEST_CASE("nodes that are closed to this user are one finding") {
  const Machine machine("h100");
  for (const char* node : {"/dev/nvidiactl", "/dev/nvidia0"}) {
    set_mode(machine, node, 0060);
    if (geteuid() == 0) REQUIRE(chown((machine.root() + node).c_str(), 0, 1005) == 0);
  }
  const std::string group = std::to_string(geteuid() == 0 ? 1005 : getegid());
  const Diagnosed said = unprivileged_doctor(machine, kNoDevice);
  CHECK(said.faults() == Strings{"devnode.permission"});
  CHECK_CONTAINS(said.about("devnode.permission"), "/dev/nvidia0 has mode 0060");
  CHECK_CONTAINS(said.about("devnode.permission"), "to group " + group);
  machine.write("/.dockerenv", "");
  CHECK_CONTAINS(unprivileged_doctor(machine, kNoDevice).about("devnode.permission"),
                 "--group-add " + group);
}

TEST_CASE("a closed UVM node") {
  const Machine machine("h100");
  set_mode(machine, "/dev/nvidia-uvm", 0);
  CHECK(unprivileged_doctor(machine, kUnknownError).faults() == Strings{"devnode.permission"});
}

TEST_CASE("GPUs that are withheld are no fault while one is left") {
  const Machine machine("eight-gpus");
  machine.remove("/dev/nvidia0");
  set_mode(machine, "/dev/nvidia1", 0);
  CHECK(unprivileged_doctor(machine, kUnknownError).faults() == kUnsettled);
}

TEST_CASE("EPERM is the cgroup, not the mode") {
  const Machine machine("h100");
  machine.write("/.dockerenv", "");
  in_child([&] {
    deny_devices();
    const Diagnosed said = doctor(machine, {}, kNoDevice);
    CHECK(said.faults() == Strings{"devnode.cgroup-denied"});
    CHECK_CONTAINS(said.about("devnode.cgroup-denied"), "create-dev-char-symlinks");
  });
}

TEST_CASE("a job that was given no GPU is told to ask for one") {
  using namespace cudaprobe;
  Arena arena;
  Digest report;
  report.facts.environment.emplace().scheduler_marker = "SLURM_JOB_ID";
  cudaprobe::Machine& machine = report.facts.machine.emplace();
  machine.module.loaded = true;
  const Node open = {.exists = true, .is_device = true};
  Node denied = open;
  denied.access_error = Errno::kNotPermitted;
  machine.nodes.control = machine.nodes.uvm = open;
  machine.nodes.gpus.push(arena, denied);

  Diagnosis none_given(arena, report);
  diagnose_machine(none_given);
  REQUIRE(none_given.findings.size() == 1);
  CHECK(std::string(none_given.findings[0].id) == "devnode.cgroup-denied");
  CHECK_CONTAINS(std::string(none_given.findings[0].advice), "--gres");
  report.facts.environment->variables.push(arena, {kVisibleDevices, "NoDevFiles"});
  diagnose_mask(none_given);
  CHECK(none_given.findings.size() == 1);

  machine.nodes.gpus.push(arena, open);
  Diagnosis one_given(arena, report);
  diagnose_machine(one_given);
  CHECK(one_given.findings.empty());
}

TEST_CASE("a container that was started without GPUs") {
  const Machine machine("h100", {"fault = cuInit=100;nvmlInit_v2=9"});
  machine.remove("/dev");
  machine.write("/dev/nvidiactl", "");
  Env env = {with_no_driver(), "NVIDIA_VISIBLE_DEVICES=all"};
  std::string advice;
  SUBCASE("Docker") {
    machine.write("/.dockerenv", "");
    advice = "--gpus all";
  }
  SUBCASE("Apptainer") {
    env.push_back("APPTAINER_CONTAINER=/a.sif");
    advice = "--nv";
  }
  SUBCASE("Kubernetes, with the image's own libcuda") {
    env = {"KUBERNETES_SERVICE_HOST=unused"};
    advice = "nvidia.com/gpu";
  }
  const Diagnosed said = doctor(machine, {}, env);
  CHECK(said.faults() == Strings{"container.no-gpu-access"});
  CHECK_CONTAINS(said.about("container.no-gpu-access"), advice);
}

TEST_CASE("a container on a host with no module blames the host") {
  const Machine machine("h100", {"module_kind = none"});
  machine.write("/.dockerenv", "");
  machine.write("/lib/modules/5.15.0/modules.dep", "nvidia.ko:\n");
  const Diagnosed said = doctor(machine, {}, {with_no_driver()});
  CHECK(said.faults() == Strings{"module.not-loaded"});
  CHECK_CONTAINS(said.about("module.not-loaded"), "on the host");
}

TEST_CASE("a container with NVML and no libcuda") {
  const Machine machine("h100");
  machine.write("/.dockerenv", "");
  machine.remove("/dev/nvidia-uvm");
  const std::string folder = machine.scratch() / "utility";
  copy_file(build_path("tests/fakes/current/libnvidia-ml.so.1"), folder + "/libnvidia-ml.so.1");
  const auto with = [&](const std::string& capabilities) {
    return doctor(machine, {},
                  {"LD_LIBRARY_PATH=" + folder, "NVIDIA_DRIVER_CAPABILITIES" + capabilities})
        .faults();
  };
  CHECK(with("") == Strings{"container.no-compute-libraries"});
  CHECK(with("=graphics,utility") == Strings{"container.no-compute-libraries"});
  CHECK(with("=utility,compute") == Strings{"library.missing"});
  machine.remove("/.dockerenv");
  CHECK(with("") == Strings{"library.missing"});
}

TEST_CASE_FIXTURE(Elsewhere, "WSL2 needs /dev/dxg and a driver in Windows, and nothing else") {
  machine.write("/proc/sys/kernel/osrelease", "5.15.153.1-microsoft-standard-WSL2\n");
  machine.write("/run/systemd/container", "wsl\n");
  CHECK(doctor(machine, {}, {with_no_driver()}).faults() == Strings{"machine.wsl-no-gpu-device"});
  machine.write("/dev/dxg", "");
  CHECK(doctor(machine, {}, {with_no_driver()}).faults() == Strings{"machine.wsl-no-driver"});

  const std::string folder = machine.root() + "/usr/lib/wsl/lib";
  copy_file(build_path("tests/fakes/current/libcuda.so.1"), folder + "/libcuda.so.1");
  const Env path = {"LD_LIBRARY_PATH=" + folder};
  CHECK(doctor(machine, {}, path).faults() == kNoFaults);
  CHECK(doctor(machine, {"--depth", "passive"}, path).faults() == kNoFaults);
  CHECK(doctor(machine, {}, path + kUnknownError).faults() == kUnsettled);

  machine.remove("/dev/dxg");
  machine.write("/.dockerenv", "");
  CHECK(doctor(machine, {}, {with_no_driver()}).faults() == Strings{"container.no-gpu-access"});
}

TEST_CASE_FIXTURE(Elsewhere, "a Jetson needs its own nodes") {
  machine.write("/etc/nv_tegra_release", "# R36 (release), REVISION: 4.0\n");
  machine.write(
      "/proc/driver/nvidia/version",
      "NVRM version: NVIDIA UNIX Open Kernel Module for aarch64  540.4.0  Release Build\n");
  machine.write("/dev/nvmap", "");
  machine.write("/dev/nvhost-dbg-gpu", "");
  set_mode(machine, "/dev/nvhost-dbg-gpu", 0);
  set_mode(machine, "/dev/nvmap", 0440);
  CHECK(unprivileged_doctor(machine, {}).faults() == kNoFaults);
  CHECK(unprivileged_doctor(machine, kUnknownError).faults() == kUnsettled);
  set_mode(machine, "/dev/nvmap", 0040);
  const Diagnosed said = unprivileged_doctor(machine, kUnknownError);
  CHECK(said.faults() == Strings{"devnode.permission"});
  CHECK_CONTAINS(said.json["headline"].text(), "/dev/nvmap");
  CHECK(unprivileged_doctor(machine, {"FAKE_FAULT=cuInit=801"}).faults() == said.faults());
}
