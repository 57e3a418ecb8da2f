// Cases that end in each way, for check.py. With REQUIRED set, they run as under require_gpu.
#include <cstdlib>

#include "tests/support/skip.h"
#include "tests/support/test.h"

using namespace test;

TEST_CASE("passes") {
  CHECK(exists("/"));
}

TEST_CASE("fails") {
  CHECK_FALSE(exists("/"));
}

TEST_CASE("skips") {
  skip("no tool");
}

TEST_CASE("child") {
  in_child([] { skip("no mounts"); });
}

TEST_CASE("optional") {
  skip_optional("one GPU");
}

int main(int argc, char** argv) {
  return run_cases(argc, argv, getenv("REQUIRED") ? Skips::kFail : Skips::kAllowed);
}
