// Following the needed libraries, with the real loader as the judge.
#include <algorithm>
#include <sstream>

#include "tests/inspect/workshop.h"

using namespace test;

namespace {

// Sorted lines of "NAME PATH" or "NAME missing", without the loader itself.
Strings sorted_without_loader(Strings all) {
  std::erase_if(all, [](const std::string& line) { return contains(line, "ld-linux"); });
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

Strings libraries_by_ldd(const std::string& path, const Env& env) {
  Strings all;
  for (const std::string& line : lines(run({"ldd", path}, Env{"LD_LIBRARY_PATH"} + env).out)) {
    std::string name, arrow, found;
    std::istringstream(line) >> name >> arrow >> found;
    if (arrow == "=>") all.push_back(name + " " + (found == "not" ? "missing" : found));
    if (arrow.starts_with("(0x") && name.starts_with('/')) all.push_back(name + " " + name);
  }
  return sorted_without_loader(all);
}

Strings libraries_in(const Inspected& result) {
  Strings all;
  for (const Json& library : result.binary()["libraries"]) {
    const Json& path = library["path"];
    if (library["opened_later"].boolean()) continue;
    all.push_back(library["name"].text() + " " + (path.is_null() ? "missing" : path.text()));
  }
  return sorted_without_loader(all);
}

// Also checks one line, so that a case cannot pass without showing what it is about.
void check_against_ldd(const std::string& path, const std::string& line, const Env& env = {}) {
  const Strings ours = libraries_in(inspect({path}, env));
  CHECK(ours == libraries_by_ldd(path, env));
  CHECK_MESSAGE(std::count(ours.begin(), ours.end(), line) == 1, line);
}

Inspected inspect_for_hopper(const Strings& arguments, const Env& env = {}) {
  return inspect(arguments + Strings{"--arch", "90"}, env);
}

Recipe with_kernels(const Strings& flags, const std::string& source = "") {
  return {flags, source, fatbin({"sm_90"})};
}

}  // namespace

TEST_CASE("the system's own programs get the libraries that ldd lists") {
  for (const char* name : {"sh", "ls", "readelf", "ld", "ninja"}) {
    const std::string path = find_program(name);
    if (path.empty() || libraries_by_ldd(path, {}).empty()) continue;
    const Inspected result = inspect({path});
    CHECK(libraries_in(result) == libraries_by_ldd(path, {}));
    CHECK(result.ids() == Strings{"binary.no-gpu-code"});
  }
  CHECK_FALSE(libraries_by_ldd(find_program("sh"), {}).empty());
}

TEST_CASE("RPATH comes before LD_LIBRARY_PATH, and RUNPATH after it") {
  const Workshop shop;
  const std::string built_in = shop.library("a/libx.so");
  copy_file(built_in, shop / "b/libx.so");
  const Env env = {"LD_LIBRARY_PATH=/absent;" + shop / "b" + "//"};
  const std::string old_style = shop.program("old", {Strings{built_in} + rpath("$ORIGIN/a")});
  const std::string new_style =
      shop.program("new", {Strings{built_in} + runpath("/absent:${ORIGIN}/a")});
  check_against_ldd(old_style, "libx.so " + built_in, env);
  check_against_ldd(new_style, "libx.so " + shop / "b/libx.so", env);
  check_against_ldd(new_style, "libx.so " + built_in);

  // A program's $ORIGIN is where its file is, not where a link to it is.
  make_link(new_style, shop / "bin/link");
  CHECK(run({shop / "bin/link"}).status == 0);
  CHECK(libraries_in(inspect({shop / "bin/link"})) == libraries_in(inspect({new_style})));
}

TEST_CASE("a program's RPATH serves its libraries' needs, and its RUNPATH does not") {
  const Workshop shop;
  const std::string inner = shop.library("lib/libinner.so");
  const std::string outer = shop.library("lib/libouter.so", {{inner}});
  const std::string own = shop.library("lib/libown.so", {Strings{inner} + runpath("/absent")});
  const auto program = [&](const Strings& flags) { return shop.program("app", {flags}); };
  check_against_ldd(program(Strings{outer} + rpath("$ORIGIN/lib")), "libinner.so " + inner);
  check_against_ldd(program(Strings{outer} + runpath("$ORIGIN/lib")), "libinner.so missing");
  check_against_ldd(program(Strings{own} + rpath("$ORIGIN/lib")), "libinner.so missing");
  // What is loaded already needs no path.
  check_against_ldd(program(Strings{outer, inner} + runpath("$ORIGIN/lib")),
                    "libinner.so " + inner);
  check_against_ldd(program({inner}), inner + " " + inner, {"LD_PRELOAD=" + inner});
}

TEST_CASE("cycles, loops of links, foreign files and paths as names end as they do in the loader") {
  const Workshop shop;
  const std::string first = shop.library("lib/libfirst.so");
  const std::string second =
      shop.library("lib/libsecond.so", {Strings{first} + runpath("$ORIGIN")});
  shop.library("lib/libfirst.so", {Strings{second} + runpath("$ORIGIN")});
  check_against_ldd(first, "libsecond.so " + second);

  const std::string app = shop.program("app", {{first}});
  const auto behind = [&](const std::string& folder) {
    return Env{"LD_LIBRARY_PATH=" + shop / folder + ":" + shop / "lib"};
  };
  std::string foreign = read_file(first);
  overwrite<uint16_t>(foreign, 18, 21);
  shop.file("foreign/libfirst.so", foreign);
  check_against_ldd(app, "libfirst.so " + first, behind("foreign"));
  make_link("nowhere", shop / "dangling/libfirst.so");
  check_against_ldd(app, "libfirst.so " + first, behind("dangling"));
  make_link("libfirst.so", shop / "loop/libfirst.so");
  check_against_ldd(app, "libfirst.so missing", behind("loop"));

  const std::string nameless = shop.library("plugin.so", {{"-Wl,-soname," + shop / "plugin.so"}});
  check_against_ldd(shop.program("host", {{nameless}}), nameless + " " + nameless);
}

TEST_CASE("an empty file that the loader would pick is named") {
  const Workshop shop;
  const std::string app = shop.program(
      "app", with_kernels(Strings{shop.library("good/libx.so")} + runpath("$ORIGIN/good")));
  const Env env = {"LD_LIBRARY_PATH=" + shop / "bad"};
  shop.file("bad/libx.so", "");
  CHECK(run({app}, env).status == 127);
  const Inspected result = inspect_for_hopper({app}, env);
  CHECK(result.ids() == Strings{"binary.library-broken"});
  CHECK_CONTAINS(result.about(result.cause()), "is an empty file");
  CHECK_CONTAINS(result.about(result.cause()), "through LD_LIBRARY_PATH");
}

TEST_CASE("for a missing CUDA library, the fix that is given works") {
  const Workshop shop;
  const std::string wanted = shop.library("the $user's cuda/lib64/libnvrtc.so.8.0");
  const std::string app = shop.program("app", with_kernels({wanted}));
  const Env env = {"CUDA_HOME=" + shop / "the $user's cuda"};
  const Inspected result = inspect_for_hopper({app}, env);
  REQUIRE(result.ids() == Strings{"binary.library-off-path"});
  CHECK_CONTAINS(result.about(result.cause()), wanted);
  CHECK(run({app}).status == 127);
  CHECK(run({"bash", "-c", result.json["findings"][0]["fix"].text() + "; " + app}).status == 0);

  remove_tree(wanted);
  const std::string other = shop.library("the $user's cuda/lib64/libnvrtc.so.12");
  const Inspected newer = inspect_for_hopper({app}, env);
  CHECK(newer.ids() == Strings{"binary.library-other-version"});
  CHECK_CONTAINS(newer.about(newer.cause()), "libnvrtc.so.12 is installed as " + other);
}

TEST_CASE("a missing library is looked for in the wheels beside the package") {
  const Workshop shop;
  const std::string wheel = shop.library("site-packages/nvidia/cutensor/lib/libcutensor.so.9");
  const std::string module = shop.library("site-packages/pkg/_c.so", with_kernels({wheel}));
  CHECK(inspect_for_hopper({module}).cause() == "binary.library-off-path");
  CHECK(inspect_for_hopper({shop / "site-packages"}).verdict() == "usable");
  remove_tree(wheel);
  CHECK(inspect_for_hopper({shop / "site-packages"}).cause() == "binary.library-missing");
}

TEST_CASE("a stub is reported if the loader would reach it") {
  const Workshop shop;
  const std::string stub =
      shop.library("link/libcuda.so.1", {.source = "int cuInit(int f) { return 34; }"});
  const std::string direct =
      shop.program("direct", with_kernels(Strings{stub} + runpath("$ORIGIN/link")));
  const Inspected result = inspect_for_hopper({direct});
  CHECK(result.ids() == Strings{"binary.library-stub"});
  CHECK_CONTAINS(result.about(result.cause()), "RUNPATH of " + direct);

  // A static runtime opens the driver by itself.
  const std::string indirect = shop.program("indirect", with_kernels(rpath("$ORIGIN/link")));
  CHECK(inspect_for_hopper({indirect}).cause() == "binary.library-stub");

  // This machine's variable says nothing of another machine.
  const std::string clean = shop.program("clean", with_kernels({stub}));
  const Env env = {"LD_LIBRARY_PATH=" + shop / "link"};
  CHECK(inspect_for_hopper({clean}, env).verdict() == "usable");
  CHECK_CONTAINS(inspect({clean}, env).about("binary.library-stub"), "off LD_LIBRARY_PATH");

  // Toolkits ship it as libcuda.so, which is never asked for at run time.
  copy_file(stub, shop / "link/libcuda.so");
  remove_tree(stub);
  CHECK(inspect_for_hopper({direct, indirect}).verdict() == "usable");

  const std::string blas = shop.library("stubs/libcublas.so.12");
  CHECK(inspect_for_hopper({shop.program("blas", {Strings{blas} + rpath("$ORIGIN/stubs")})})
            .cause() == "binary.library-stub");
}

TEST_CASE("a shared runtime needs a driver of its major version") {
  const Workshop shop;
  const std::string runtime = shop.library("libcudart.so.13");
  const std::string app = shop.program("app", with_kernels(Strings{runtime} + rpath("$ORIGIN")));
  CHECK(inspect_for_hopper({app, "--driver", "580"}).verdict() == "usable");
  const Inspected result = inspect_for_hopper({app, "--driver", "570"});
  CHECK(result.ids() == Strings{"binary.runtime-too-new"});
  CHECK_CONTAINS(result.about(result.cause()), "needs libcudart.so.13");
}

TEST_CASE("libraries from different toolkits are reported, and so is the function that one lacks") {
  const Workshop shop;
  const std::string call = "void __nvJitLinkComplete_12_4(void)";
  const std::string linker =
      shop.library("cuda-12.4/lib64/libnvJitLink.so.12", {.source = call + "{}"});
  const std::string sparse = shop.library("cuda-12.4/lib64/libcusparse.so.12",
                                          {Strings{linker} + runpath("$ORIGIN"),
                                           call + "; void (*f)(void) = __nvJitLinkComplete_12_4;"});
  const std::string app =
      shop.program("app", with_kernels(Strings{sparse} + runpath(shop / "cuda-12.4/lib64")));
  CHECK(inspect_for_hopper({app}).ids().empty());

  const Env older = {"LD_LIBRARY_PATH=" + shop / "cuda-12.1/lib64"};
  shop.library("cuda-12.1/lib64/libnvJitLink.so.12");
  CHECK_CONTAINS(run({app}, older).err, "undefined symbol: __nvJitLinkComplete_12_4");
  const Inspected mixed = inspect_for_hopper({app}, older);
  CHECK(mixed.ids() == Strings{"binary.symbol-missing", "binary.mixed-toolkits"});
  CHECK_CONTAINS(mixed.about("binary.symbol-missing"), "__nvJitLinkComplete_12_4");
  CHECK_CONTAINS(mixed.about("binary.mixed-toolkits"), "of CUDA 12.1, through LD_LIBRARY_PATH");

  copy_file(linker, shop / "opt/cuda-12.4/lib64/libnvJitLink.so.12");
  CHECK(
      inspect_for_hopper({app}, {"LD_LIBRARY_PATH=" + shop / "opt/cuda-12.4/lib64"}).ids().empty());
  copy_file(linker, shop / "bundle/libnvJitLink.so.12");
  const Inspected unsure = inspect_for_hopper({app}, {"LD_LIBRARY_PATH=" + shop / "bundle"});
  CHECK(unsure.ids() == Strings{"binary.mixed-sources"});
  CHECK(unsure.verdict() == "usable");
}

TEST_CASE("a missing symbol version or loader stops a program") {
  const Workshop shop;
  const auto versioned = [&](const std::string& version) {
    const std::string script = shop.file("script", version + " { global: f; };");
    return shop.library("libx.so", {{"-Wl,--version-script," + script}, "void f(void) {}"});
  };
  const std::string app = shop.program(
      "app", with_kernels(Strings{versioned("X_2")} + rpath("$ORIGIN"), "void g(void) { f(); }"));
  CHECK(inspect_for_hopper({app}).verdict() == "usable");
  versioned("X_1");
  CHECK_CONTAINS(run({app}).err, "version `X_2' not found");
  CHECK_CONTAINS(inspect_for_hopper({app}).about("binary.symbol-missing"), "needs version X_2");

  const std::string musl =
      shop.program("musl", with_kernels({"-Wl,--dynamic-linker,/lib/ld-absent.so.1"}));
  CHECK_CONTAINS(inspect_for_hopper({musl}).about("binary.library-missing"), "/lib/ld-absent.so.1");
}

TEST_CASE("the inspected file is neither run nor loaded") {
  const Workshop shop;
  const Recipe tattle = with_kernels(
      {}, "__attribute__((constructor)) void f(void) { creat(\"" + shop / "ran" + "\", 0600); }");
  const std::string app = shop.program("app", tattle);
  CHECK(inspect({app, shop.library("libx.so", tattle)}).json["binaries"].size() == 2);
  CHECK_FALSE(exists(shop / "ran"));
  run({app});
  CHECK(exists(shop / "ran"));
}
