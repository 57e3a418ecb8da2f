#include "tools/cli/probing.h"

namespace cudaprobe::cli {
namespace {

constexpr Option kOptions[] = {kTextOrJsonOption, kJsonOption, kOutputOption};

constexpr Example kExamples[] = {
    {"A finding", "explain library.stub"},
    {"A number, for every library that has it", "explain 35"},
    {"One library's number", "explain nvrtc:7"},
    {"A code by its name", "explain cudaErrorNoKernelImageForDevice"},
};

int run(const Arguments& arguments) {
  if (arguments.operands().size() != 1) {
    complain(
        {"explain takes one finding id or error code, such as driver.hang, 803, nvrtc:7 or "
         "cudaErrorNoDevice"});
    return kExitCannotRun;
  }
  const LibraryText text =
      text_from(cudaprobe_explain, arguments.operands()[0], read_format(arguments));
  return text && write_output(arguments.value("--output"), {text.get()}) ? kExitOk : kExitCannotRun;
}

}  // namespace

constexpr Command kExplainCommand = {.name = "explain",
                                     .summary = "Say what a finding id or an error code means",
                                     .options = kOptions,
                                     .examples = kExamples,
                                     .run = run,
                                     .operands = Operands::kAnywhere,
                                     .operands_usage = "ID|[LIBRARY:]CODE"};

}  // namespace cudaprobe::cli
