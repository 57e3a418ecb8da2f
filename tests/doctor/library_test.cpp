#include <sys/stat.h>

#include <ctime>

#include "tests/doctor/patient.h"
#include "tests/fakes/fixture.h"

using namespace test;

namespace {

const std::string kPath = "LD_LIBRARY_PATH=";

// The fix is a command, so a shell can say whether it really cures the machine.
void check_cured(const Patient& patient, const Env& env, const std::string& id,
                 const std::string& cli = cli_path()) {
  const Said said(run({cli, "--json", "--root", patient.root()}, env));
  REQUIRE(said.faults() == Strings{id});
  CHECK(said.cause() == id);
  CHECK(said.trial(id) == "passed");
  const Said after(run(
      {"/bin/bash", "-c", said.fix(id) + "; exec \"$0\" --json --root \"$1\"", cli, patient.root()},
      env));
  CHECK(after.verdict() == "usable");
}

void add_toolkit(const Patient& patient, const std::string& folder, const std::string& version,
                 const std::string& library = "libcudart.so.") {
  patient.write(folder + "/" + library + version + ".99", "");
  patient.link(library + version + ".99", folder + "/" + library + version.substr(0, 2));
}

}  // namespace

TEST_CASE("the stock CUDA container is healthy") {
  const Patient patient;
  patient.write("/.dockerenv", "");
  patient.add_libcuda("/usr/local/cuda/compat", "575.57.08");
  patient.add_stub("/usr/local/cuda/lib64/stubs");
  add_toolkit(patient, "/usr/local/cuda/lib64", "12.9");
  const Env env = {kPath + "/usr/local/nvidia/lib:/usr/local/nvidia/lib64",
                   "CUDA_VERSION=12.9.1",
                   "CUDA_HOME=" + patient.root() + "/usr/local/cuda",
                   "NVIDIA_VISIBLE_DEVICES=all",
                   "NVIDIA_DRIVER_CAPABILITIES=compute,utility",
                   "NV_CUDA_LIB_VERSION=12.9.1-1"};
  const Said said = patient.doctor(env);
  CHECK(said.ids() == Strings{});
  CHECK(said.verdict() == "usable");
  for (const Call& call : patient.calls("cuInit"))
    CHECK(call.pid == patient.calls("cuInit")[0].pid);
  CHECK(patient.doctor(env, {"--depth", "passive"}).ids() == Strings{});
}

TEST_CASE("a stub is known by what it is, wherever it lies and however it comes") {
  const Patient patient;
  const std::string folder = patient.add_stub("/opt/it's a $(folder)");
  const std::string other = patient.add_file("/opt/other 'lib'\n", "unrelated");
  SUBCASE("through LD_LIBRARY_PATH, under two spellings") {
    check_cured(patient, {kPath + folder + ":" + other + ":" + folder + "/."}, "library.stub");
  }
  SUBCASE("through LD_PRELOAD") {
    check_cured(patient, {"LD_PRELOAD=" + patient.add_stub("/opt/link") + "/libcuda.so"},
                "library.stub");
  }
  SUBCASE("through the program's RPATH, which LD_LIBRARY_PATH cannot outrank") {
    const std::string cli = patient.root() + "/opt/app/cli";
    copy_file(build_path("tests/doctor/cli-with-rpath"), cli);
    patient.add_libcuda("/opt/app/private", "", test_library("stub"));
    check_cured(patient, {}, "library.stub", cli);
  }
  SUBCASE("in a system folder") {
    patient.remove_libcuda();
    patient.add_stub("/usr/lib");
    const Said alone = patient.doctor();
    CHECK(alone.ids() == Strings{"library.stub"});
    CHECK(alone.trial("library.stub") == "not-tried");
    patient.add_libcuda("/usr/local/nvidia/lib64", kModuleVersion);
    patient.link("libcuda.so.1", "/usr/local/nvidia/lib64/libcuda.so");
    check_cured(patient, {}, "library.stub");
  }
  SUBCASE("without starting CUDA") {
    const Said said = patient.doctor({kPath + folder}, {"--depth", "passive"});
    CHECK(said.cause() == "library.stub");
    CHECK_CONTAINS(said.evidence("library.stub"),
                   "it shadows " + patient.root() + "/usr/lib/libcuda.so.1");
  }
  SUBCASE("a real driver in a folder called stubs is none") {
    CHECK(patient.doctor({kPath + patient.add_libcuda("/opt/stubs", kModuleVersion)}).faults() ==
          Strings{});
  }
}

TEST_CASE("libcuda.so may be another file than libcuda.so.1, or missing") {
  const Patient patient;
  const std::string folder = patient.add_stub("/opt/stubs");
  patient.remove("/opt/stubs/libcuda.so.1");
  const Said said = patient.doctor({kPath + folder});
  CHECK(said.verdict() == "degraded");
  CHECK(said.fix("library.unversioned-differs") == "unset LD_LIBRARY_PATH");

  patient.remove("/usr/lib/libcuda.so");
  CHECK(patient.doctor().ids() == Strings{"library.unversioned-missing"});
  CHECK(patient.doctor().verdict() == "usable");
}

TEST_CASE("a damaged libcuda is named, but only if the loader takes it") {
  // The loader dies of SIGBUS in a library that is cut short, which is nothing to report.
  const ScopedEnv plain_death(
      {"ASAN_OPTIONS=" + fake::variable("ASAN_OPTIONS") + ":handle_sigbus=0"});
  const Patient patient;
  const std::string library = read_file(build_path("tests/fakes/current/libcuda.so.1"));
  for (const std::string& content :
       Strings{"", "INPUT(libcuda.so.580)\n", library.substr(0, 5000)}) {
    CAPTURE(content.size());
    check_cured(patient, {kPath + patient.add_file("/opt/lib", "libcuda.so.1", content)},
                "library.broken");
  }
  patient.write("/usr/lib/libcuda.so.418.56", "");
  CHECK(patient.doctor().ids() == Strings{});
}

TEST_CASE("a libcuda for another processor matters only if it is the only one") {
  const Patient patient;
  std::string foreign = read_file(test_library("stub"));
  foreign[18] = 21;  // e_machine: 64-bit PowerPC
  const Env env = {kPath + patient.add_file("/opt/lib", "libcuda.so.1", foreign)};
  CHECK(patient.doctor(env).ids() == Strings{});
  patient.remove_libcuda();
  CHECK(patient.doctor(env).ids() == Strings{"library.wrong-processor"});
}

TEST_CASE("a driver that is installed off the loader's path is found") {
  for (const char* folder : {"/usr/local/nvidia/lib64", "/run/opengl-driver/lib",
                             "/.singularity.d/libs", "/usr/lib/nvidia-580"}) {
    CAPTURE(folder);
    const Patient patient;
    patient.write("/.dockerenv", "");
    patient.remove_libcuda();
    patient.add_libcuda(folder, kModuleVersion);
    check_cured(patient, {}, "library.off-path");
  }
}

TEST_CASE("a stub and a compat library are no driver") {
  const Patient patient;
  patient.remove_libcuda();
  patient.add_libcuda("/usr/local/cuda/compat", "575.57.08");
  patient.add_stub("/usr/local/cuda/lib64/stubs");
  patient.link("/gone/libcuda.so.1", "/usr/lib/libcuda.so.1");
  const Said said = patient.doctor();
  CHECK(said.ids() == Strings{"library.missing"});
  CHECK_CONTAINS(said.fix("library.missing"), kModuleVersion);
  CHECK(patient.doctor({"CUDA_VISIBLE_DEVICES=0,0"}).trial("env.visible-devices-duplicate") ==
        "not-tried");
}

TEST_CASE("a compat library is judged against the kernel module") {
  const auto path_to = [](const Patient& patient, const std::string& version) {
    return kPath + patient.add_libcuda("/usr/local/cuda-1/compat", version);
  };
  SUBCASE("older, also within one branch") {
    const Patient patient("h100", {"fault = cuInit=803,file=compat"});
    check_cured(patient, {path_to(patient, "575.57.08")}, "library.compat-too-old");
    const Env env = {path_to(patient, "580.95.05")};
    check_cured(patient, env, "library.compat-too-old");
    CHECK(patient.doctor(env, {"--depth", "passive"}).cause() == "library.compat-too-old");
  }
  SUBCASE("newer, on a GeForce") {
    const Patient patient("h100",
                          {"name = NVIDIA GeForce RTX 3060", "fault = cuInit=804,file=compat"});
    check_cured(patient, {path_to(patient, "590.48.01")}, "library.compat-unsupported");
  }
  SUBCASE("newer, and its note lacks this branch") {
    const Patient patient;
    const Env env = {kPath +
                     patient.add_libcuda("/opt/compat", "590.48.01", test_library("compat"))};
    check_cured(patient, env, "library.compat-unsupported");
    CHECK(patient.doctor(env, {"--depth", "passive"}).cause() == "library.compat-unsupported");
  }
  SUBCASE("newer, and working") {
    const Patient patient;
    const Env env = {path_to(patient, "590.48.01")};
    CHECK(patient.doctor(env).ids() == Strings{"library.compat-in-use"});
    CHECK(patient.doctor(env + Env{"CUDA_VISIBLE_DEVICES="}).ids() ==
          Strings{"env.visible-devices-empty"});
  }
}

TEST_CASE("a driver upgraded under its running module needs a reboot, or more") {
  const Patient patient("h100", {"driver_version = 570.86.15", "fault = cuInit=803"});
  const std::string id = "library.version-mismatch";
  patient.write("/proc/stat", "cpu 1\nbtime 1000\n");
  const Said upgraded = patient.doctor();
  REQUIRE(upgraded.ids() == Strings{id});
  CHECK(upgraded.finding(id)["action"].text() == "reboot");
  CHECK_CONTAINS(upgraded.finding(id)["summary"].text(),
                 "580.178.04, but the kernel module is 570.86.15");

  patient.write("/proc/stat", "btime " + std::to_string(time(nullptr) + 1000) + "\n");
  CHECK_CONTAINS(patient.doctor().fix(id), "initramfs");
  CHECK(patient.doctor().finding(id)["action"].text() == "install");
}

TEST_CASE("a leftover libcuda that shadows the right one needs no reboot") {
  const Patient patient("h100", {"fault = cuInit=803,file=/opt/"});
  check_cured(patient, {kPath + patient.add_libcuda("/opt/app", "535.54.03")},
              "library.version-mismatch");
}

TEST_CASE("in WSL2, a native libcuda must not hide that of Windows") {
  const Patient patient("h100", {"module_kind = none", "fault = cuInit=100,file=libcuda.so.580"});
  patient.remove("/sys/bus/pci");
  patient.write("/proc/sys/kernel/osrelease", "5.15.153.1-microsoft-standard-WSL2\n");
  patient.write("/dev/dxg", "");
  patient.add_libcuda("/usr/lib/wsl/lib", "");
  patient.link("libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so");
  check_cured(patient, {}, "library.native-in-wsl");
}

TEST_CASE("the driver's PTX compiler may be shadowed, which its cache can hide") {
  const Patient patient;
  const std::string id = "library.ptx-compiler-missing";
  const std::string name = "libnvidia-ptxjitcompiler.so.";
  copy_file(test_library("tool"), patient.root() + "/usr/lib/" + name + kModuleVersion);
  chmod((patient.root() + "/usr/lib/" + name + kModuleVersion).c_str(), 0755);
  patient.link(name + kModuleVersion, "/usr/lib/" + name + "1");
  const std::string path = kPath + patient.add_file("/opt/lib", name + "1");
  CHECK(patient.doctor({path}).ids() == Strings{id});
  const std::string only_uncached = "FAKE_FAULT=cuModuleLoadData=221,set=CUDA_CACHE_DISABLE";
  CHECK(patient.doctor({path, only_uncached}, {"--route", "ptx"}).verdict() == "unusable");

  const Said said = patient.doctor({path, "FAKE_FAULT=cuModuleLoadData=221,set=LD_LIBRARY_PATH"},
                                   {"--route", "ptx"});
  CHECK(said.cause() == id);
  CHECK(said.fix(id) == "unset LD_LIBRARY_PATH");
  CHECK(said.trial(id) == "passed");
  CHECK(patient.doctor({only_uncached}, {"--depth", "full"}).cause() == id);
}

TEST_CASE("a toolkit in use is judged against the driver and the GPU") {
  const auto said_of = [](const Strings& changes, const std::string& version) {
    const Patient patient("h100", changes);
    add_toolkit(patient, "/opt/toolkit/lib64", version);
    add_toolkit(patient, "/usr/local/cuda-99/lib64", "99.0");  // installed, but not in use
    return patient.doctor({"CUDA_HOME=" + patient.root() + "/opt/toolkit"}, {"--route", "ptx"});
  };
  const Said too_new = said_of({"cuda_version = 12080"}, "13.0");
  CHECK(too_new.ids() == Strings{"toolkit.too-new-for-driver"});
  CHECK_CONTAINS(too_new.fix("toolkit.too-new-for-driver"), "R580");
  CHECK(said_of({}, "13.2").ids() == Strings{"toolkit.ptx-too-new"});
  CHECK(said_of({"attribute.75 = 7"}, "13.0").ids() == Strings{"toolkit.too-new-for-gpu"});
  CHECK(said_of({"attribute.75 = 7"}, "12.9").ids() == Strings{});
}

TEST_CASE("toolkits of different versions matter where they meet") {
  const Patient patient;
  const std::string wheels = "/venv/lib/python3.12/site-packages/nvidia";
  add_toolkit(patient, "/opt/old/lib64", "12.1");
  add_toolkit(patient, "/opt/conda/lib", "12.4");
  add_toolkit(patient, wheels + "/cuda_runtime/lib", "12.4");
  const std::string home = "CUDA_HOME=" + patient.root() + "/opt/old";
  const std::string venv = "VIRTUAL_ENV=" + patient.root() + "/venv";
  const std::string conda = patient.root() + "/opt/conda";
  CHECK(patient.doctor({home, "CUDA_PATH=" + conda}).ids() == Strings{"toolkit.mixed"});
  CHECK(patient.doctor({venv, "CONDA_PREFIX=" + conda}).ids() == Strings{});
  const Said apart = patient.doctor({home, venv});
  CHECK(apart.ids() == Strings{"toolkit.several"});
  CHECK(apart.verdict() == "usable");
  CHECK(patient.doctor({venv, kPath + patient.root() + "/opt/old/lib64"}).ids() ==
        Strings{"toolkit.shadowed"});
  CHECK(patient.doctor({venv, kPath + conda + "/lib"}).ids() == Strings{});
}

TEST_CASE("a toolkit that this very process has loaded is its own trouble") {
  const Patient patient;
  const auto loaded = [&](const std::string& path) {
    copy_file(test_library("tool"), patient.root() + path);
    return patient.root() + path;
  };
  const Said too_new = patient.doctor({"LD_PRELOAD=" + loaded("/new/lib/libcudart.so.14.0.1")});
  CHECK(too_new.verdict() == "unusable");
  CHECK(too_new.cause() == "toolkit.too-new-for-driver");
  CHECK(too_new.json["best_device"].is_null());

  const std::string runtime = "LD_PRELOAD=" + loaded("/one/lib/libcudart.so.12.4.1") + " ";
  CHECK(patient.doctor({runtime + loaded("/two/lib/libnvJitLink.so.12.1.1")}).ids() ==
        Strings{"toolkit.mixed"});
  CHECK(patient.doctor({runtime + loaded("/two/lib/libcufft.so.11.2.1")}).ids() == Strings{});
}

TEST_CASE("a driver beside another system's libc is preloaded, and its folder left alone") {
  const Patient patient;
  patient.remove_libcuda();
  patient.add_libcuda("/run/nvidia/driver/usr/lib64", kModuleVersion);
  patient.write("/run/nvidia/driver/usr/lib64/libc.so.6", "");
  check_cured(patient, {}, "library.off-path");
}

TEST_CASE("what a stub hides is judged too") {
  const Patient patient("h100", {"driver_version = 570.86.15"});
  const Env env = {kPath + patient.add_stub("/opt/stubs")};
  CHECK(patient.doctor(env).ids() == Strings{"library.stub", "library.version-mismatch"});
  patient.remove_libcuda();
  CHECK_CONTAINS(patient.doctor(env).fix("library.stub"), "compute library of driver 570.86.15");
}

TEST_CASE("a container with the nodes and none of the host's libraries was started without GPUs") {
  const Patient patient("h100", {"fault = cuInit=803"});
  patient.remove("/usr/lib");
  const std::string stubs = patient.add_stub("/usr/local/cuda/lib64/stubs");
  const std::string compat = patient.add_libcuda("/usr/local/cuda/compat", "550.54.15");
  for (const std::string& folder : Strings{"", stubs, compat}) {
    CAPTURE(folder);
    const Said said = patient.doctor({"APPTAINER_CONTAINER=/a.sif", kPath + folder});
    REQUIRE(said.ids() == Strings{"container.no-gpu-access"});
    CHECK_CONTAINS(said.fix(said.cause()), "--nv");
  }
  CHECK(patient.doctor().ids() == Strings{"library.missing"});
}
