// The injection library against NVIDIA's own NVTX.
#include <algorithm>

#include "tests/profile/profiled.h"

namespace test {
namespace {

TEST_CASE_FIXTURE(AnyGpu, "every form of range is recorded, also from before CUDA starts") {
  Profiled run({build_path("tests/profile/ranges")});
  CHECK(run.output().out == "0 1 0 -1\n");
  const Json& rows = run.process()["rows"];
  Strings names = rows.each("name");
  std::ranges::sort(names);
  CHECK(names == Strings{"before CUDA", "library:registered", "outer", "started", "wïde 世 🚀"});
  CHECK(rows[0]["name"].text() == "outer");
  CHECK(run.calls("started") == 1);
  CHECK(rows.find("name", "before CUDA")["total_ns"].integer() == 0);
}

}  // namespace
}  // namespace test
