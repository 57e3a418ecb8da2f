#include <array>
#include <climits>
#include <cstdio>

#include "tools/cli/printable.h"
#include "tools/cli/probing.h"

namespace cudaprobe::cli {
namespace {

constexpr Example kExamples[] = {
    {"What deviceQuery prints", "query"},
    {"Every attribute of one GPU", "query --device 0 --json"},
};

int run(const Arguments& arguments) {
  const std::optional<Probing> probing = Probing::from(arguments);
  if (!probing) return kExitCannotRun;
  std::array<char, size_t{4} * PATH_MAX + 16> preamble{};
  if (FILE* stream = fmemopen(preamble.data(), preamble.size() - 1, "w")) {
    put_printable(arguments.program(), stream);
    fputs(" Starting...\n\n", stream);
    fclose(stream);
  }
  return probing->finish(probing->run(cudaprobe_probe_query), preamble.data());
}

}  // namespace

constexpr Command kQueryCommand = {
    "query", "Describe each GPU, in the rows of NVIDIA's deviceQuery", {}, kProbeOptions, kExamples,
    run};

}  // namespace cudaprobe::cli
