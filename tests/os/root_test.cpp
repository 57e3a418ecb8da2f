// confine_to_root: a path under another machine's root leads where it would on that machine.
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>

#include "lib/os/files.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/skip.h"

using namespace cudaprobe;
using namespace test;

namespace {

struct Tree {
  Tree() {
    write_file(root + "/etc/passwd", "inside");
    write_file(outer / "etc/passwd", "outside");
  }

  void link(const std::string& path, const std::string& target) const {
    make_link(target, root + path);
  }

  std::string confined(const std::string& path) const {
    Arena arena;
    return std::string(confine_to_root(arena, root, root + path));
  }

  // Its contents, or "nothing".
  std::string file_at(const std::string& path) const {
    const std::string found = confined(path);
    return access(found.c_str(), F_OK) == 0 ? test::read_file(found) : "nothing";
  }

  // The kernel's own answer. It is not open, with errno set, if the path leads nowhere.
  Descriptor open_in_root(const std::string& path) const {
    const Descriptor top(open(root.c_str(), O_PATH));
    open_how how = {.flags = O_PATH, .resolve = RESOLVE_IN_ROOT};
    long file = -1;
    do {  // a rename or mount anywhere makes the kernel ask for another try
      file = syscall(SYS_openat2, top.get(), path.c_str(), &how, sizeof how);
    } while (file < 0 && errno == EAGAIN);
    return Descriptor(static_cast<int>(file));
  }

  Scratch outer;
  std::string root = outer / "root";
};

std::string any_path() {
  std::string path = fuzz::one_of({"", "/"});
  for (uint64_t left = fuzz::below(4); left > 0; --left) {
    path += fuzz::one_of({"etc", "usr", "a", "b", "c", "..", "..", ".", ""}) + "/";
  }
  return path + fuzz::one_of({"passwd", "etc", "usr", "a", "b", "c", ".."});
}

}  // namespace

TEST_CASE_FIXTURE(Tree, "an absolute link starts again at the root") {
  link("/file", "/etc/passwd");
  link("/usr/folder", "/etc");
  link("/usr/top", "/");
  CHECK(file_at("/file") == "inside");
  CHECK(file_at("/usr/folder/passwd") == "inside");
  CHECK(file_at("/usr/top/usr/top/etc/passwd") == "inside");
}

TEST_CASE_FIXTURE(Tree, "a chain of links, as Debian's alternatives make") {
  link("/lib", "usr/lib");
  link("/usr/lib/libx.so", "libx.so.1");
  link("/usr/lib/libx.so.1", "/etc/alternatives/x");
  link("/etc/alternatives/x", "../passwd");
  CHECK(file_at("/lib/libx.so") == "inside");
}

TEST_CASE_FIXTURE(Tree, ".. stops at the root, and after a link leaves the link's target") {
  link("/usr/up", "../../etc/passwd");
  link("/usr/lib/deep", "/etc");
  CHECK(file_at("/../etc/passwd") == "inside");
  CHECK(file_at("/etc/../../../etc/passwd") == "inside");
  CHECK(file_at("/usr/up") == "inside");
  CHECK(file_at("/usr/lib/deep/../etc/passwd") == "inside");
}

TEST_CASE_FIXTURE(Tree, "a loop leads nowhere, nor does a chain longer than the kernel follows") {
  link("/a", "/b");
  link("/b", "a");
  link("/longer", "/longer/x");
  CHECK(file_at("/a") == "nothing");
  CHECK(file_at("/longer") == "nothing");
  link("/1", "/etc/passwd");
  for (int i = 2; i <= 41; ++i) link("/" + std::to_string(i), "/" + std::to_string(i - 1));
  CHECK(file_at("/40") == "inside");
  CHECK(file_at("/41") == "nothing");
}

TEST_CASE_FIXTURE(Tree, "a dangling link does not reach this machine's file of that name") {
  link("/dangling", outer / "etc/passwd");
  REQUIRE(test::read_file(root + "/dangling") == "outside");
  CHECK(file_at("/dangling") == "nothing");
  CHECK(file_at("/absent/../../etc/passwd") == "nothing");
}

TEST_CASE_FIXTURE(Tree, "a path that needs no change keeps its spelling") {
  link("/usr/near", "../etc/passwd");
  for (const char* path : {"/etc//./passwd", "/usr/near", "/usr/../etc", "/absent", "-beside/.."}) {
    CHECK(confined(path) == root + path);
  }
  Arena arena;
  CHECK(std::string(confine_to_root(arena, "", "/../etc")) == "/../etc");
}

TEST_CASE_FIXTURE(Tree, "among random links, a path leads where the kernel says") {
  if (!open_in_root("/").is_open()) return skip("this kernel has no openat2");
  fuzz::for_random_inputs("paths in a root", [this] {
    std::string links;
    for (const char* name : {"/a", "/b", "/etc/a", "/etc/c", "/usr/b", "/usr/c"}) {
      const std::string target = any_path();
      link(name, target);
      links += name + (" -> " + target + ", ");
    }
    const std::string path = "/" + any_path();
    fuzz::input(links + path);
    struct stat ours {};
    const bool is_found = stat(confined(path).c_str(), &ours) == 0;
    const Descriptor expected = open_in_root(path);
    // Unlike the kernel, it may go on through "file/..". That too must stay in the root.
    if (!expected.is_open() && errno == ENOTDIR && is_found) {
      const std::string reached = std::filesystem::canonical(confined(path)) / "";
      REQUIRE(reached.starts_with((std::filesystem::canonical(root) / "").string()));
      return false;
    }
    REQUIRE(is_found == expected.is_open());
    if (!is_found) return false;
    struct stat kernels {};
    REQUIRE(fstat(expected.get(), &kernels) == 0);
    REQUIRE((ours.st_dev == kernels.st_dev && ours.st_ino == kernels.st_ino));
    return true;
  });
}
