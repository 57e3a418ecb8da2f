#include <cstdio>

#include "tests/core/common.h"
#include "tests/support/compute.h"
#include "tests/support/leftovers.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

constexpr bool kHasToolkit = CUDAPROBE_TOOLKIT_VERSION != 0;
constexpr cudaprobe_route kBuiltRoutes = kHasToolkit ? kCubin | kPtx | kRuntime : kPtx;

void check_usable(const Report& report) {
  INFO(report.render());
  CHECK(report.verdict() == CUDAPROBE_VERDICT_USABLE);
}

}  // namespace

TEST_CASE("a C program, linked with the archive alone, prints the query and passes every route") {
  const Scratch folder;
  Strings compile = {"cc",
                     "-I" + source_path("include"),
                     "-o",
                     folder / "main",
                     source_path("tests/core/host.c"),
                     build_path("capi/libcudaprobe.a")};
  if (!__GLIBC_PREREQ(2, 34)) compile = compile + Strings{"-ldl", "-lpthread"};
  REQUIRE(run(compile).err == "");
  const Output output =
      run(kHasToolkit ? Strings{folder / "main"} : Strings{folder / "main", "ptx"});
  std::fputs(output.out.c_str(), stdout);
  CHECK(output.status == 0);
  CHECK_CONTAINS(output.out, "Result = PASS");
}

TEST_CASE("the list, NVML and CUDA agree about each GPU") {
  const Report listed = probe_list({}, true);
  const Report queried = probe_query({});
  CHECK(listed.cause() == "");
  REQUIRE(queried.cause() == "");
  CHECK(listed.summary().cuda_driver_version > 0);
  for (const cudaprobe_device& device : queried.devices()) {
    const Report one = probe_list({.devices = device.uuid}, true);
    const cudaprobe_device same = one.devices().at(0);
    CHECK(Strings{same.name, same.pci_address} == Strings{device.name, device.pci_address});
    CHECK(same.capability_major == device.capability_major);
    CHECK(same.total_memory_bytes >= device.total_memory_bytes);
    CHECK(same.free_memory_bytes <= same.total_memory_bytes);
    CHECK(ids_in(probe_list({.devices = device.uuid})) == Strings{device.uuid});
  }
  CHECK(queried.attribute(0, "warp_size") == 32);
}

TEST_CASE("every route, at awkward lengths, leaving nothing behind") {
  const NoLeftovers no_leftovers;
  for (const uint64_t elements : {1, 4099, (1 << 22) + 7})
    check_usable(probe_vector_add({}, kBuiltRoutes, elements));
}

TEST_CASE("a child that is forked after a probe can use CUDA") {
  check_usable(probe_vector_add({}));
  in_child([] { CHECK(Context().adds(Vectors(1000))); });
}

TEST_CASE("a probe from a host that uses CUDA, in the worker and in the host") {
  in_child([] {
    void* own = enter_primary_context();
    check_usable(probe_vector_add({}, kBuiltRoutes));
    check_usable(probe_vector_add({.in_process = 1}, kBuiltRoutes & ~kRuntime));
    CHECK(current_context() == own);
  });
}

TEST_CASE("hidden GPUs and a disabled JIT compiler") {
  {
    const ScopedEnv hidden({"CUDA_VISIBLE_DEVICES="});
    const Report report = probe_vector_add({});
    CHECK(report.verdict() == CUDAPROBE_VERDICT_UNUSABLE);
    CHECK(report.check("driver-init").code == 100);
  }
  const ScopedEnv no_jit({"CUDA_DISABLE_PTX_JIT=1", "CUDA_CACHE_DISABLE=1"});
  const Report report = probe_vector_add({.devices = "0"});
  CHECK(report.check("vector-add", 0, kPtx).code == 223);
  if (kHasToolkit)
    CHECK(report.check("vector-add", 0, kRuntime).outcome == CUDAPROBE_OUTCOME_PASSED);
}

TEST_CASE("a full GPU is busy") {
  in_child([] {
    enter_primary_context();
    fill_device_memory(64 << 20);
    const Report report = probe_vector_add({.devices = "0"});
    INFO(report.render());
    CHECK(report.verdict() == CUDAPROBE_VERDICT_BUSY);
  });
}

TEST_CASE("a deadline in the middle of real work leaves the GPU usable") {
  const NoLeftovers no_leftovers;
  CHECK(probe_vector_add({.timeout_ms = 1000}, kPtx, UINT64_MAX).cause() == "probe.timeout");
  check_usable(probe_vector_add({}));
}

TEST_CASE("more elements than 32 bits can count") {
  in_child([] {
    enter_primary_context();
    constexpr uint64_t kElements = (uint64_t{1} << 32) + 5;
    constexpr unsigned kOne = 0x3f800000;
    uint64_t ones = 0;
    uint64_t sum = 0;
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    REQUIRE(cu("cuMemGetInfo_v2", &free_bytes, &total_bytes) == 0);
    constexpr size_t kNeededBytes = size_t{33} << 30;
    if (total_bytes < kNeededBytes) return skip_optional("this GPU has less than 33 GiB");
    if (free_bytes < kNeededBytes) return skip("this GPU has less than 33 GiB free");
    REQUIRE(cu("cuMemAlloc_v2", &ones, 4 * (kElements + 1)) == 0);
    REQUIRE(cu("cuMemAlloc_v2", &sum, 4 * (kElements + 1)) == 0);
    REQUIRE(cu("cuMemsetD32Async", ones, kOne, kElements + 1, nullptr) == 0);
    const Context context;
    for (const uint64_t offset : {0, 4}) {  // which picks the kernel
      REQUIRE(cu("cuMemsetD32Async", sum, 0, kElements + 1, nullptr) == 0);
      CHECK(context.add_device(ones + offset, ones, sum, kElements) == kOk);
      Floats end(12);
      REQUIRE(cu("cuMemcpyAsync", end.data(), sum + 4 * (kElements - 11), 4 * end.size(),
                 nullptr) == 0);
      REQUIRE(cu("cuCtxSynchronize") == 0);
      CHECK(end == Floats{2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0});
    }
  });
}

TEST_CASE("the stand-ins for NVIDIA's samples") {
  const Scratch folder;
  for (const auto& [name, last] :
       {std::pair{"deviceQuery", "Result = PASS\n"}, {"vectorAdd", "Test PASSED\nDone\n"}}) {
    make_link(cli_path(), folder / name);
    const Output output = run({folder / name});
    CHECK(output.status == 0);
    CHECK_CONTAINS(output.out, last);
  }
}
