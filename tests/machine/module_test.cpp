// The PCI bus and the kernel module.
#include "tests/machine/diagnosed.h"

using namespace test;

namespace {

const std::string kGpu = "/sys/bus/pci/devices/0000:00:06.0";
const std::string kInformation = "/proc/driver/nvidia/gpus/0000:00:06.0/information";
const std::string kRunning = "/lib/modules/6.8.0-45-generic";
const std::string kSecureBoot =
    "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";
const std::string kLookAlikes =
    "kernel/drivers/video/fbdev/nvidia/nvidiafb.ko.zst: kernel/drivers/video/vgastate.ko.zst\n"
    "kernel/drivers/platform/x86/nvidia-wmi-ec-backlight.ko.zst:\n";
const Env kFindsNothing = {"FAKE_FAULT=cuInit=100;nvmlInit_v2=9"};

// An H100 on the bus, and a kernel that has not loaded NVIDIA's module.
struct Unloaded {
  Unloaded() { machine.write(kRunning + "/modules.dep", kLookAlikes); }
  void install(const std::string& file = "updates/dkms/nvidia.ko.zst") const {
    machine.write(kRunning + "/modules.dep", kLookAlikes + file + ":\n");
  }
  Machine machine{"h100", {"module_kind = none"}};
};

}  // namespace

TEST_CASE("healthy machines get no warning") {
  for (const char* fixture : {"h100", "h200", "gtx1060", "eight-gpus", "mig"}) {
    INFO(std::string(fixture));
    const Machine machine(fixture);
    machine.write(kSecureBoot, std::string("\6\0\0\0\1", 5));
    machine.write("/sys/power/suspend_stats/success", "3\n");
    machine.write("/sys/module/nvidia_uvm/parameters/uvm_disable_hmm", "N\n");
    CHECK(doctor(machine).faults() == kNoFaults);
    CHECK(doctor(machine, {"--depth", "passive"}).faults() == kNoFaults);
  }
}

TEST_CASE("a machine with no NVIDIA GPU is told just that") {
  const Machine machine("no-gpu");
  // Its audio function, and an old chipset's bridge, are NVIDIA's but no GPU.
  for (const auto& [slot, kind] : {std::pair{"01", "0x040300"}, {"02", "0x068000"}}) {
    const std::string device = std::string("/sys/bus/pci/devices/0000:00:") + slot + ".0";
    machine.write(device + "/vendor", "0x10de\n");
    machine.write(device + "/class", kind);
  }
  machine.write("/dev/nvidiactl", "");
  machine.write("/.dockerenv", "");
  for (const Env& env : {Env{}, {with_no_driver()}, {"CUDA_VISIBLE_DEVICES="}}) {
    CHECK(doctor(machine, {}, env).json["findings"].each("id") == Strings{"machine.no-gpu"});
  }
  CHECK(doctor(machine, {"--depth", "passive"}).faults() == Strings{"machine.no-gpu"});
}

TEST_CASE("a hidden PCI bus does not make a loaded driver a machine with no GPU") {
  const Machine machine("h100");
  machine.remove("/sys");
  CHECK(doctor(machine).faults() == kNoFaults);
  CHECK(doctor(machine, {}, {"FAKE_FAULT=cuInit=999"}).faults() == kUnsettled);
}

TEST_CASE("a module that holds the card is loaded, even if its files are masked") {
  const Machine machine("h100");
  machine.remove("/proc/driver");
  machine.remove("/sys/module");
  CHECK(doctor(machine, {}, {"FAKE_FAULT=cuInit=999"}).faults() == kUnsettled);
}

TEST_CASE("the report's facts describe the machine") {
  const Diagnosed said = doctor(Machine("h100"));
  const Json& facts = said.json["facts"]["machine"];
  CHECK(facts["kernel_module"].text() == "open");
  CHECK(facts["container"].is_null());
  CHECK(facts["pci_gpus"].each("device_id") == Strings{"2330"});
}

TEST_CASE_FIXTURE(Unloaded, "no driver installed") {
  CHECK(doctor(machine, {}, {with_no_driver()}).faults() == Strings{"module.not-installed"});
  CHECK(doctor(machine, {"--depth", "passive"}).faults() == Strings{"module.not-installed"});
}

TEST_CASE_FIXTURE(Unloaded, "a module for an older kernel only") {
  machine.write("/lib/modules/6.8.0-40-generic/modules.dep", "updates/dkms/nvidia.ko:\n");
  machine.write(kSecureBoot, std::string("\6\0\0\0\1", 5));
  const Diagnosed said = doctor(machine);
  CHECK(said.faults() == Strings{"module.not-built"});
  CHECK_CONTAINS(said.about("module.not-built"), "6.8.0-40-generic");
  CHECK_CONTAINS(said.about("module.not-built"), "headers are not installed");
}

TEST_CASE_FIXTURE(Unloaded, "a DKMS build that failed") {
  machine.write("/var/lib/dkms/nvidia-current/550.90.07/source", "");
  machine.write(kRunning + "/build/Makefile", "");
  CHECK_CONTAINS(doctor(machine).about("module.not-built"), "If the build fails");
}

TEST_CASE_FIXTURE(Unloaded, "a module that is built but not loaded, under any of its names") {
  machine.write(kSecureBoot, std::string("\6\0\0\0\0", 5));
  machine.write("/sys/kernel/security/lockdown", "[none] integrity confidentiality\n");
  machine.write("/etc/modprobe.d/a.conf", "blacklist nvidia\ninstall nvidiafb /bin/false\n");
  machine.write("/etc/modprobe.d/b.conf.off", "alias nvidia off\n");
  machine.write("/proc/cmdline", "ro module_blacklist=nvidiafb,nouveau\n");
  for (const char* file : {"extra/nvidia.ko.xz", "updates/dkms/nvidia-current.ko"}) {
    install(file);
    CHECK(doctor(machine).faults() == Strings{"module.not-loaded"});
  }
}

TEST_CASE_FIXTURE(Unloaded, "enforced signatures are a likely cause") {
  install();
  SUBCASE("Secure Boot") {
    machine.write(kSecureBoot, std::string("\6\0\0\0\1", 5));
  }
  SUBCASE("lockdown") {
    machine.write("/sys/kernel/security/lockdown", "none [integrity]\n");
  }
  SUBCASE("sig_enforce") {
    machine.write("/sys/module/module/parameters/sig_enforce", "Y\n");
  }
  const Diagnosed said = doctor(machine);
  CHECK(said.faults() == Strings{"module.signature-rejected"});
  CHECK_CONTAINS(said.about("module.signature-rejected"), "likely");
}

TEST_CASE_FIXTURE(Unloaded, "a setting forbids the module") {
  install();
  SUBCASE("modprobe") {
    machine.write("/lib/modprobe.d/prime.conf", "#\r\nalias nvidia  off\r\n");
  }
  SUBCASE("boot") {
    machine.write("/proc/cmdline", "ro module_blacklist=i915,nvidia quiet\n");
  }
  CHECK(doctor(machine).faults() == Strings{"module.blocked"});
}

TEST_CASE_FIXTURE(Unloaded, "another driver holds the card") {
  install();
  for (const std::string driver : {"nouveau", "nova-core", "vfio-pci"}) {
    machine.link("../../drivers/" + driver, kGpu + "/driver");
    const Diagnosed said = doctor(machine);
    CHECK(said.faults() == Strings{"module.other-driver"});
    CHECK_CONTAINS(said.json["headline"].text(), driver);
    CHECK(contains(said.about("module.other-driver"), "virtual machine") == (driver == "vfio-pci"));
  }
}

TEST_CASE("one card of several that is set aside is no fault") {
  const Machine machine("h100");
  const std::string other = "/sys/bus/pci/devices/0000:00:01.0";
  machine.write(other + "/vendor", "0x10de\n");
  machine.write(other + "/class", "0x030000\n");
  machine.link("../../drivers/vfio-pci", other + "/driver");
  const Diagnosed said = doctor(machine);
  CHECK(said.faults() == kNoFaults);
  CHECK_CONTAINS(said.about("module.other-driver"), "0000:00:01.0");
  CHECK(doctor(machine, {}, {"FAKE_FAULT=cuInit=999;nvmlInit_v2=999"}).faults() == kUnsettled);
}

TEST_CASE_FIXTURE(Unloaded, "NixOS keeps its modules elsewhere, and is fixed by configuration") {
  const std::string modules = "/run/booted-system/kernel-modules" + kRunning + "/modules.dep";
  machine.write("/etc/NIXOS", "");
  machine.write(modules, kLookAlikes);
  CHECK_CONTAINS(doctor(machine).about("module.not-installed"), "services.xserver.videoDrivers");
  machine.write(modules, "misc/nvidia.ko:\n");
  CHECK(doctor(machine).faults() == Strings{"module.not-loaded"});
}

TEST_CASE("the module's flavour must suit the card") {
  struct Case {
    std::string flavour, id, needed;
  };
  for (const Case& each : {Case{"proprietary", "2b85", "open"},
                           {"proprietary", "2901", "open"},
                           {"proprietary", "2342", "open"},
                           {"open", "1db4", "proprietary"},
                           {"open", "2b85", ""},
                           {"proprietary", "28e0", ""},
                           {"open", "1e04", ""}}) {
    INFO(each.flavour, " on ", each.id);
    const Machine machine("h100", {"module_kind = " + each.flavour, "pci_id = " + each.id});
    const Diagnosed said = doctor(machine, {}, kFindsNothing);
    CHECK((said.faults() == Strings{"module.wrong-kind"}) == !each.needed.empty());
    if (!each.needed.empty())
      CHECK_CONTAINS(said.json["headline"].text(), "needs the " + each.needed);
  }
}

TEST_CASE("the module is loaded, but does not run the card") {
  const Machine machine("h100");
  const std::string information = read_file(machine.root() + kInformation);
  std::string expected;
  SUBCASE("unclaimed") {
    machine.remove(kGpu + "/driver");
    expected = "module.gpu-not-claimed";
  }
  SUBCASE("excluded") {
    machine.write(kInformation, replaced(information, "\t No", "\t Yes"));
    expected = "module.gpu-excluded";
  }
  SUBCASE("never started") {
    machine.write(kInformation, replaced(information, "GPU-5a1c0e2b", "GPU-????????"));
    CHECK(doctor(machine).faults() == kNoFaults);
    expected = "module.gpu-start-failed";
  }
  CHECK(doctor(machine, {}, kFindsNothing).faults() == Strings{expected});
}

TEST_CASE("error 999 is blamed on a suspend only if there was one") {
  const Machine machine("h100", {"fault = cuInit=999"});
  machine.write("/sys/power/suspend_stats/success", "0\n");
  const Diagnosed unsettled = doctor(machine);
  CHECK(unsettled.faults() == kUnsettled);
  CHECK_CONTAINS(unsettled.about(kUnsettled[0]), "device nodes are there");

  machine.write("/sys/power/suspend_stats/success", "2\n");
  CHECK(doctor(machine).faults() == Strings{"module.uvm-after-suspend"});
  machine.remove("/dev/nvidia-uvm");
  CHECK(doctor(machine).faults() == Strings{"devnode.uvm-missing"});
}

TEST_CASE("error 3 is blamed on HMM only if that and KASLR are on") {
  const Machine machine("h100", {"fault = cuInit=3"});
  const std::string parameter = "/sys/module/nvidia_uvm/parameters/uvm_disable_hmm";
  machine.write(parameter, "Y\n");
  CHECK(doctor(machine).faults() == kUnsettled);
  machine.write(parameter, "N\n");
  CHECK(doctor(machine).faults() == Strings{"module.uvm-hmm"});
  machine.write("/proc/cmdline", "ro nokaslr\n");
  CHECK(doctor(machine).faults() == kUnsettled);
}
