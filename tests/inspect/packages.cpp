// Which of a package's files may go unused, and which decide the verdict.
#include "tests/inspect/workshop.h"

using namespace test;

TEST_CASE("a library that a program needs is no plug-in, under whatever name it is needed") {
  const Workshop shop;
  // It has no soname, so the program names its path.
  const std::string object = shop.object("k.o", {.gpu_code = fatbin({"sm_80"})});
  const std::string library = shop.file("pkg/libk.so", "");
  REQUIRE(run({"cc", "-shared", object, "-o", library}).status == 0);
  shop.program("pkg/app", {{library}, "", fatbin({"sm_90"}) + fatbin({"sm_90"})});
  CHECK(inspect({shop / "pkg", "--arch", "90"}).cause() == "binary.no-kernel-image");
}

TEST_CASE("cuBLAS without code for the GPU is an error, once a file needs it") {
  const Workshop shop;
  const std::string blas = shop.library("pkg/libcublas.so.12", {.gpu_code = fatbin({"sm_80"})});
  shop.program("pkg/app", {.gpu_code = fatbin({"sm_87"})});
  CHECK(inspect({shop / "pkg", "--arch", "87"}).cause() == "binary.optional-part");
  shop.program("pkg/app", {Strings{blas} + rpath("$ORIGIN"), "", fatbin({"sm_87"})});
  for (const std::string& path : {shop / "pkg", shop / "pkg/app"}) {
    CHECK(inspect({path, "--arch", "87"}).cause() == "binary.no-kernel-image");
  }

  // PyTorch needs cuFile, and computes on GPUs that cuFile has no code for.
  const std::string file = shop.library("pkg/libcufile.so.0", {.gpu_code = fatbin({"sm_60"})});
  shop.program("pkg/app", {Strings{file} + rpath("$ORIGIN"), "", fatbin({"sm_50"})});
  CHECK(inspect({shop / "pkg/app", "--arch", "50"}).cause() == "binary.optional-part");
}

TEST_CASE("of a library's builds for several versions of CUDA, one has to work") {
  const Workshop shop;
  const auto build = [&](const std::string& name, const std::string& soname, int ptx_version) {
    const std::string code = fatbin({"sm_90", "compute_90"}, ptx_version);
    std::string needed = shop.library("cuda/" + soname, {.gpu_code = code});
    shop.library("pkg/" + name, {Strings{needed} + rpath(shop / "cuda"), "", code});
    return needed;
  };
  const auto package = [&](const std::string& driver) {
    return inspect({shop / "pkg", "--arch", "90", "--driver", driver});
  };
  remove_tree(build("libx_cuda118.so", "libcusparse.so.111", 78));
  build("libx_cuda124.so", "libcusparse.so.112", 84);
  build("libx_cuda130.so", "libcusparse.so.113", 90);

  const Inspected one_works = package("550");
  CHECK(one_works.status == 0);
  REQUIRE(one_works.ids() == Strings{"binary.optional-part"});
  const std::string text = one_works.about("binary.optional-part");
  CHECK_CONTAINS(text, "libx_cuda124.so can work");
  CHECK_CONTAINS(text, "libx_cuda118.so cannot work");
  CHECK_CONTAINS(text, "libx_cuda130.so cannot work");
  CHECK(package("470").status == 1);
  CHECK(inspect({shop / "pkg", shop / "pkg/libx_cuda118.so", "--arch", "90"}).status == 1);

  // Another library, or the same in another folder, is no build of this one.
  for (const std::string name : {"liby_cuda130.so", "libx_cuda130_more.so", "a/libx_cuda130.so"}) {
    build(name, "libcusparse.so.113", 90);
    CHECK(package("550").cause() == "binary.runtime-too-new");
    remove_tree(shop / ("pkg/" + name));
  }
}
