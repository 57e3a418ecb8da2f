// find_library against dlopen, in programs and shared objects with each kind of path.
#include "tests/inspect/workshop.h"
#include "tests/support/build_config.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

// The linker keeps only what finder.cpp uses, which needs no C++ runtime.
Strings with_finder() {
  return {build_path("tests/inspect/libfinder.a"), build_path("lib/libcudaprobe-core.a"),
          "-Wl,-u,compare_with_dlopen,--gc-sections", "-ldl"};
}

constexpr const char* kCallFinder =
    "__attribute__((constructor)) void f(void) { compare_with_dlopen(\"libx.so.1\"); }";

void check_finds(const std::string& program, const Env& env, const std::string& expected) {
  CHECK(lines(run({program}, Env{"LD_LIBRARY_PATH"} + env).out) == Strings{expected, expected});
}

}  // namespace

TEST_CASE("find_library names the file that dlopen opens") {
  if (SANITIZED) return skip("a sanitizer calls dlopen, so our RUNPATH would not count");
  const Workshop shop;
  const std::string built_in = shop.library("built-in/libx.so.1");
  const std::string by_variable = shop.file("variable/libx.so.1", read_file(built_in));
  const std::string preloaded = shop.file("libpreloaded.so", read_file(built_in));
  const Env env = {"LD_LIBRARY_PATH=" + shop / "variable"};

  const std::string old_style =
      shop.program("old", {with_finder() + rpath("$ORIGIN/built-in"), kCallFinder});
  check_finds(old_style, env, built_in);
  check_finds(old_style, {"LD_PRELOAD=" + preloaded}, preloaded);
  const std::string new_style =
      shop.program("new", {with_finder() + runpath("$ORIGIN/built-in"), kCallFinder});
  check_finds(new_style, env, by_variable);
  check_finds(new_style, {}, built_in);

  // From a shared object, the program's RPATH counts but its RUNPATH does not.
  const std::string plugin = shop.library("built-in/libplugin.so", {with_finder(), kCallFinder});
  const std::string old_host =
      shop.program("old-host", {Strings{plugin} + rpath("$ORIGIN/built-in")});
  check_finds(old_host, env, built_in);
  check_finds(shop.program("new-host", {Strings{plugin} + runpath("$ORIGIN/built-in")}), {},
              "none");
  shop.library("built-in/libplugin.so", {with_finder() + runpath(shop / "variable"), kCallFinder});
  check_finds(old_host, {}, by_variable);
}
