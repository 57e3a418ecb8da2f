// A host that probes for a long time keeps its size.
#include <malloc.h>

#include <cstdio>

#include "tests/load/mixed_probes.h"
#include "tests/load/rounds.h"
#include "tests/support/build_config.h"
#include "tests/support/leftovers.h"
#include "tests/support/skip.h"

using namespace test;

namespace {

// A sanitizer has a heap of its own and slow workers. It finds a leak without a long run.
constexpr size_t kProbes = SANITIZED ? 120 : 10'000;
constexpr size_t kMixInterval = 10;

struct Size {
  size_t heap_bytes = 0;
  size_t mappings = 0;
  size_t mapped_bytes = 0;  // but for the heap's and the stack's, which glibc and the kernel keep
  size_t descriptors = 0;
  size_t threads = 0;
};

size_t heap_bytes_in_use() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo();
#endif
  return heap.uordblks + heap.hblkhd;
}

Size own_size() {
  Size size{.heap_bytes = heap_bytes_in_use(),
            .descriptors = names_in("/proc/self/fd").size(),
            .threads = names_in("/proc/self/task").size()};
  for (const std::string& line : lines(read_file("/proc/self/maps"))) {
    if (line.ends_with("[heap]") || line.ends_with("[stack]")) continue;
    ++size.mappings;
    size.mapped_bytes +=
        std::stoul(line.substr(line.find('-') + 1), nullptr, 16) - std::stoul(line, nullptr, 16);
  }
  return size;
}

void print_size(const char* when, const Size& size) {
  std::printf("%s: %zu bytes of heap, %zu mappings of %zu bytes, %zu descriptors, %zu threads\n",
              when, size.heap_bytes, size.mappings, size.mapped_bytes, size.descriptors,
              size.threads);
}

// Every tenth probe is of the next kind. The rest are lists, the cheapest that starts a worker.
void probe(const MixedMachine& machine, size_t count) {
  for (size_t number = 0; number < count; ++number) {
    const size_t turn = number % kMixInterval == 0 ? number / kMixInterval : 0;
    const ProbeKind& kind = probe_kinds()[turn % probe_kinds().size()];
    const Report report = kind.run(machine);
    INFO(std::string(kind.name));
    REQUIRE(ending_of(report) == std::string(kind.ending));
    if (report.failure() == kOk) CHECK_FALSE(report.render(CUDAPROBE_FORMAT_JSON).empty());
  }
}

}  // namespace

TEST_CASE("probes of every kind leave descriptors, children, threads and memory flat") {
  const MixedMachine machine;
  const NoLeftovers no_leftovers;
  // What libc and doctest allocate only once comes first.
  probe(machine, kMixInterval * probe_kinds().size());
  own_size();

  const Size before = own_size();
  probe(machine, kProbes);
  const Size after = own_size();
  std::printf("%zu probes of %zu kinds\n", kProbes, probe_kinds().size());
  print_size("before", before);
  print_size("after", after);
  CHECK(after.threads == before.threads);
  if (SANITIZED) return skip("a sanitizer's heap and mappings cannot be compared");
  CHECK(after.heap_bytes == before.heap_bytes);
  CHECK(after.mappings == before.mappings);
  CHECK(after.mapped_bytes == before.mapped_bytes);
}

TEST_CASE("an NVRTC that does not suit is loaded once, however often the host tries") {
  const Machine machine("h100");
  const auto install = [&](const char* architectures) {
    install_nvrtc(machine, "/usr/local/cuda/lib64", 11, 4, architectures);
  };
  install("80");
  in_child([&] {
    const ScopedEnv no_others({"VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH"});
    const cudaprobe_options probe = on(machine);
    const auto compile = [&](const char* architecture) {
      return Program("", {.architecture = architecture, .probe = &probe}).failure();
    };
    for (int i = 0; i < 5; ++i) CHECK_CONTAINS(compile("sm_90").message, "does not know sm_90");
    CHECK(machine.calls("nvrtcVersion").size() == 1);
    CHECK(compile("sm_80") == kOk);

    install("80 90");
    CHECK(compile("sm_90") == kOk);
  });
}
