// benchmark CLI: the health check's time and figures, beside a bare pinned copy.
#include <dlfcn.h>

#include "lib/nvidia/driver.h"
#include "tests/benchmarks/measure.h"
#include "tests/support/json.h"
#include "tests/support/process.h"

using namespace benchmark;
using namespace cudaprobe;

namespace {

constexpr int kRuns = 20;
constexpr const char* kBareCopies = "--bare-copies";

void must(const Status& status) {
  if (!status) fail(status.error().message);
}

// As the health check measures: the best of four copies of 128 MiB, in each direction.
void print_bare_copy_rates() {
  constexpr size_t kBytes = size_t{128} << 20;
  const Driver cuda{dlopen("libcuda.so.1", RTLD_NOW)};
  CuContext context = nullptr;
  CuPointer gpu = 0;
  void* pinned = nullptr;
  std::array<CuEvent, 2> events{};
  must(cuda.cuInit(0));
  must(cuda.cuDevicePrimaryCtxRetain(&context, 0));
  must(cuda.cuCtxPushCurrent(context));
  must(cuda.cuMemAlloc(&gpu, kBytes));
  must(cuda.cuMemAllocHost(&pinned, kBytes));
  for (CuEvent& event : events) must(cuda.cuEventCreate(&event, 0));
  const auto rate = [&](CuPointer to, CuPointer from) {
    std::vector<double> rates;
    for (int copy = 0; copy < 4; ++copy) {
      float ms = 0;
      must(cuda.cuEventRecord(events[0], nullptr));
      must(cuda.cuMemcpyAsync(to, from, kBytes, nullptr));
      must(cuda.cuEventRecord(events[1], nullptr));
      must(cuda.cuEventSynchronize(events[1]));
      must(cuda.cuEventElapsedTime(&ms, events[0], events[1]));
      rates.push_back(kBytes * 1e3 / ms);
    }
    return *std::max_element(rates.begin(), rates.end());
  };
  const auto host = reinterpret_cast<CuPointer>(pinned);
  printf("[%.0f, %.0f]\n", rate(gpu, host), rate(host, gpu));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) fail("usage: benchmark CLI");
  if (std::string(argv[1]) == kBareCopies) {
    print_bare_copy_rates();
    return 0;
  }
  skip_without_gpu();
  std::array<std::vector<double>, 2> bare;
  std::vector<test::Json> reports;
  std::vector<double> seconds;
  int alarms = 0;
  for (int run = 0; run < kRuns; ++run) {
    // In a process of its own, since a context here would make the GPU busy.
    const test::Json rates = test::Json::parse(test::run({argv[0], kBareCopies}).out);
    for (size_t way = 0; way < bare.size(); ++way) bare[way].push_back(rates[way].number());
    const auto start = std::chrono::steady_clock::now();
    const test::Output output = test::run({argv[1], "health", "--json"});
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    reports.push_back(test::Json::parse(output.out));
    if (reports.back()["verdict"].text() == "usable") continue;
    ++alarms;
    printf("%s\n", reports.back()["headline"].text().c_str());
  }
  const auto figure = [&](const std::string& name, const std::string& measurement) {
    std::vector<double> values;
    for (const test::Json& report : reports) {
      for (const test::Json& check : report["checks"]) {
        if (check["name"].text() == name)
          values.push_back(check["measurements"][measurement].number());
      }
    }
    if (values.empty()) fail(name + " never ran");
    return median(values);
  };

  printf("%d runs, %d alarms; the slowest took %.2f s\n", kRuns, alarms,
         *std::max_element(seconds.begin(), seconds.end()));
  print_ratio({"cudaprobe health", 1e3 * median(seconds)}, {"the limit", 5000}, "ms", Goal::kAtMost,
              1);
  print_ratio({"memory tested", figure("memory-test", "tested_bytes") / 1e9},
              {"the card's memory", reports[0]["devices"][0]["total_memory_bytes"].number() / 1e9},
              "GB", Goal::kAtLeast, 0.9);
  print_ratio({"fp32", figure("fp32", "flop_per_second") / 1e9},
              {"the card's peak", figure("fp32", "peak_flop_per_second") / 1e9}, "GF/s",
              Goal::kAtLeast, 0.97);
  const std::array<const char*, 2> copies = {"pinned-to-gpu", "pinned-to-host"};
  for (size_t i = 0; i < copies.size(); ++i) {
    print_ratio({copies[i], figure(copies[i], "bytes_per_second") / 1e9},
                {"bare cuMemcpyAsync", median(bare[i]) / 1e9}, "GB/s", Goal::kAtLeast, 0.98);
  }
}
