#include "lib/host/libraries/toolkits.h"

#include <dlfcn.h>
#include <unistd.h>

#include "tests/support/judged.h"
#include "tests/support/test.h"

using namespace test;
using cudaprobe::Arena;

namespace {

#ifdef __aarch64__
constexpr const char* kTarget = "/targets/sbsa-linux";
constexpr const char* kSystemFolder = "/usr/lib/aarch64-linux-gnu";
#else
constexpr const char* kTarget = "/targets/x86_64-linux";
constexpr const char* kSystemFolder = "/usr/lib/x86_64-linux-gnu";
#endif

// A machine whose toolkits are files with the right names.
struct Toolkits {
  Scratch scratch;
  std::string root = scratch / "my root";
  ScopedEnv env{{"VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "HOME=/home/me"}};

  void add(const std::string& path) const { write_file(root + path, ""); }
  std::string inside(std::string_view path) const { return replaced(std::string(path), root, ""); }

  // "source version root path" for each copy.
  Strings find(const std::string& name, const std::string& explicit_path = "") const {
    Arena arena;
    Strings found;
    for (const auto& copy :
         find_toolkit_libraries(test::own_host(arena, root), name, explicit_path)) {
      found.push_back(std::string(name_of(copy.source)) + " " +
                      std::string(toolkit_version_text(arena, copy.version)) + " " +
                      inside(copy.root) + " " + inside(copy.path) +
                      (copy.on_loader_path ? " (reachable)" : ""));
    }
    return found;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Toolkits, "every source is searched, in order of preference") {
  const std::string wheels = "/venv/lib/python3.12/site-packages";
  const std::string system = kSystemFolder;
  add("/mine/libnvrtc.so.12.1.105");
  add(wheels + "/nvidia/cuda_nvrtc/lib/libnvrtc.so.12");
  add(wheels + "/nvidia_cuda_nvrtc_cu12-12.4.127.dist-info/METADATA");
  add(wheels + "/nvidia/cu13/lib/libnvrtc.so.13");
  add(wheels + "/nvidia/cu13/lib/libnvrtc.alt.so.13");
  add(wheels + "/nvidia_cuda_nvrtc-13.0.88.dist-info/METADATA");
  add("/conda/lib/libnvrtc.so.12.6.85");
  add("/home/lib64/libnvrtc.so.11.8.89");
  add("/home/lib64/stubs/libnvrtc.so");
  add("/path/lib64/libnvrtc.so.11.7.99");
  add(system + "/libnvrtc.so.12");
  add("/opt/cuda-12.2/lib64/libnvrtc.so.12");
  add("/usr/local/cuda-12.10/lib64/libnvrtc.so.12");
  add("/usr/local/cuda-11.4/lib64/libnvrtc.so.11.2");
  make_link("cuda-11.4", root + "/usr/local/cuda");
  const ScopedEnv variables({"VIRTUAL_ENV=" + root + "/venv", "CONDA_PREFIX=" + root + "/conda",
                             "CUDA_HOME=" + root + "/home", "CUDA_PATH=" + root + "/path/"});

  const std::string nvidia = wheels + "/nvidia";
  CHECK(find("libnvrtc.so", root + "/mine") ==
        Strings{
            "explicit 12.1 /mine /mine/libnvrtc.so.12.1.105",
            "wheel 13.0 " + nvidia + "/cu13 " + nvidia + "/cu13/lib/libnvrtc.so.13",
            "wheel 12.4 " + nvidia + " " + nvidia + "/cuda_nvrtc/lib/libnvrtc.so.12",
            "conda 12.6 /conda /conda/lib/libnvrtc.so.12.6.85",
            "cuda-home 11.8 /home /home/lib64/libnvrtc.so.11.8.89",
            "cuda-path 11.7 /path /path/lib64/libnvrtc.so.11.7.99",
            "loader 12.x /usr " + system + "/libnvrtc.so.12 (reachable)",
            "usual-folder 11.4 /usr/local/cuda-11.4 /usr/local/cuda-11.4/lib64/libnvrtc.so.11.2",
            "usual-folder 12.10 /usr/local/cuda-12.10 /usr/local/cuda-12.10/lib64/libnvrtc.so.12",
            "usual-folder 12.2 /opt/cuda-12.2 /opt/cuda-12.2/lib64/libnvrtc.so.12",
        });
}

TEST_CASE_FIXTURE(Toolkits,
                  "a file with several names comes once, and a soname finds only itself") {
  const std::string folder = std::string("/opt/cuda") + kTarget + "/lib";
  add(folder + "/libcudart.so.12.4.127");
  add(folder + "/libcudart.so.120");
  make_link("libcudart.so.12.4.127", root + folder + "/libcudart.so.12");
  make_link("gone", root + folder + "/libcudart.so.12.9");
  make_link(root + folder, root + "/opt/cuda/lib64");
  const Strings expected = {"usual-folder 12.4 /opt/cuda " + folder + "/libcudart.so.12.4.127"};
  CHECK(find("libcudart.so.12") == expected);
  CHECK(find("libcudart.so.11.0").empty());
}

TEST_CASE_FIXTURE(Toolkits, "CUPTI's version is the toolkit's, not the year in its name") {
  const std::string folder = "/opt/cuda/extras/CUPTI/lib64";
  add(folder + "/libcupti.so.2024.1.1");
  make_link("libcupti.so.2024.1.1", root + folder + "/libcupti.so.12");
  const std::string rest = " /opt/cuda " + folder + "/libcupti.so.2024.1.1";
  CHECK(find("libcupti.so.12") == Strings{"usual-folder 12.x" + rest});
  add("/opt/cuda/conda-meta/cuda-cupti-12.4.127-he02047a_2.json");
  CHECK(find("libcupti.so.12") == Strings{"usual-folder 12.4" + rest});
}

TEST_CASE_FIXTURE(Toolkits,
                  "a wheel's record of NVRTC's version outweighs the builtins beside it") {
  const std::string wheels = "/home/me/.local/lib/python3.9/site-packages";
  const std::string folder = wheels + "/nvidia/cuda_nvrtc/lib";
  add(folder + "/libnvrtc.so.11.2");
  add(folder + "/libnvrtc-builtins.so.11.7");
  CHECK_CONTAINS(find("libnvrtc.so").at(0), "wheel 11.7 ");
  add(wheels + "/nvidia_cuda_nvrtc_cu11-11.8.89.dist-info/METADATA");
  CHECK_CONTAINS(find("libnvrtc.so").at(0), "wheel 11.8 ");
}

TEST_CASE_FIXTURE(Toolkits, "the toolkit that is loaded comes first") {
  copy_file(build_path("tests/fakes/current/libnvidia-ml.so.1"), root + "/a/lib/libcudart.so.12");
  add("/a/lib/libnvrtc.so.12");
  add("/b/lib/libnvrtc.so.13");
  const ScopedEnv home({"CUDA_HOME=" + root + "/b"});
  in_child([&] {
    REQUIRE(dlopen((root + "/a/lib/libcudart.so.12").c_str(), RTLD_NOW) != nullptr);
    CHECK(find("libcudart.so") == Strings{"already-loaded 12.x /a /a/lib/libcudart.so.12"});
    CHECK(find("libnvrtc.so") == Strings{"loaded-toolkit 12.x /a /a/lib/libnvrtc.so.12",
                                         "cuda-home 13.x /b /b/lib/libnvrtc.so.13"});
  });
}

TEST_CASE_FIXTURE(Toolkits, "programs on PATH lead to their toolkit and their wheels") {
  add("/kit/lib64/libonlyhere.so.12");
  add("/py/lib/python3.13/site-packages/nvidia/x/lib/libonlyhere.so.12");
  make_link("/bin/sh", root + "/py/bin/python3");
  copy_file("/bin/sh", root + "/kit/bin/nvcc");
  make_link(root + "/kit/bin/nvcc", root + "/py/bin/nvcc");
  const ScopedEnv path({"PATH=" + root + "/py/bin"});
  Arena arena;
  const auto found = cudaprobe::find_toolkit_libraries(test::own_host(arena), "libonlyhere.so");
  REQUIRE(found.size() == 2);
  CHECK(name_of(found[0].source) == "wheel");
  CHECK(name_of(found[1].source) == "nvcc");
}

TEST_CASE_FIXTURE(Toolkits, "a relative folder in a variable is not searched") {
  add("/here/lib64/libnvrtc.so.12");
  in_child([&] {
    REQUIRE(chdir(root.c_str()) == 0);
    const ScopedEnv home({"CUDA_HOME=here"});
    CHECK(find("libnvrtc.so").empty());
  });
}
