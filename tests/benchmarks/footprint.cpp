// footprint WITH WITHOUT: what the library adds to a stripped C program, on disk and in memory.
#include <filesystem>

#include "tests/benchmarks/measure.h"
#include "tests/support/process.h"

using namespace benchmark;

namespace {

constexpr double kLimitBytes = 2e6;

double file_bytes(const char* program) {
  return static_cast<double>(std::filesystem::file_size(program));
}

double peak_resident_bytes(const char* program) {
  const test::Output output = test::run({program});
  if (output.status != 0) fail(std::string(program) + " failed");
  return 1024 * std::stod(output.out);
}

void print_growth(const char* name, double with, double without) {
  printf("%-16s %6.0f kB with the library, %6.0f kB without; %6.0f kB more, target <= %.0f: %s\n",
         name, with / 1e3, without / 1e3, (with - without) / 1e3, kLimitBytes / 1e3,
         judge(with - without <= kLimitBytes));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) fail("usage: footprint WITH WITHOUT");
  print_growth("stripped file", file_bytes(argv[1]), file_bytes(argv[2]));
  skip_without_gpu();
  print_growth("resident memory", peak_resident_bytes(argv[1]), peak_resident_bytes(argv[2]));
}
