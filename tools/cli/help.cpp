#include "tools/cli/help.h"

#include <cstdio>

#include "tools/cli/output.h"

namespace cudaprobe::cli {
namespace {

constexpr int kHelpColumn = 26;

constexpr Example kExamples[] = {
    {"Find out whether this GPU works here, and if not, what fixes it", ""},
    {"Fail a CI job unless two GPUs have 20 GiB free",
     "doctor --expect-gpus 2 --min-free-memory 20G"},
    {"Look up an error code", "explain 803"},
    {"See the options of a command", "profile --help"},
};

struct Entry {
  const char* term;
  const char* meaning;
};

constexpr Entry kExitStatuses[] = {
    {"0", "usable or degraded, or a question was answered"},
    {"1", "not usable, or a compilation failed"},
    {"2", "bad usage, or cudaprobe itself could not run"},
    {"3", "busy, or nothing was proved"},
    {"125, 126, 127", "profile's own failures; otherwise it exits as its program did"},
};

constexpr Entry kVariables[] = {
    {"CUDAPROBE_WORKER", "the installed worker, where code may not run from memory"},
    {"CUDAPROBE_NVRTC", "the NVRTC to use: its file, its folder or its toolkit"},
    {"CUDAPROBE_CUPTI", "the same for CUPTI"},
    {"NO_COLOR", "turns colours off"},
};

// After a term of this width, or below one that is too long.
void print_meaning(int width, const char* meaning) {
  const bool fits = width + 2 <= kHelpColumn;
  printf("%s%*s%s\n", fits ? "" : "\n", fits ? kHelpColumn - width : kHelpColumn, "", meaning);
}

void print_entries(const char* heading, std::span<const Entry> entries) {
  printf("\n%s:\n", heading);
  for (const Entry& entry : entries) print_meaning(printf("  %s", entry.term), entry.meaning);
}

void print_option(const Option& option) {
  int width = printf("  %s", option.name);
  if (option.alias != nullptr) width += printf(", %s", option.alias);
  if (option.value_name != nullptr) width += printf(" %s", option.value_name);
  if (option.is_list) width += printf(",...");
  print_meaning(width, option.help);
}

void print_examples(std::span<const Example> examples) {
  printf("\nExamples:\n");
  for (const auto& [purpose, words] : examples) {
    printf("  # %s\n  cudaprobe%s%s\n", purpose, *words == '\0' ? "" : " ", words);
  }
}

}  // namespace

bool print_overview(std::span<const Command* const> commands) {
  return print_output([&] {
    printf(
        "Can this process compute on this NVIDIA GPU, and if not, why?\n\n"
        "Usage: cudaprobe [COMMAND] [OPTION]...\n\n"
        "Commands, of which %s is the default:\n",
        commands[0]->name);
    for (const Command* command : commands) {
      print_meaning(printf("  %s", command->name), command->summary);
    }
    printf("\nOptions:\n");
    print_option(kHelpOption);
    print_option({"--version", nullptr, "show the version"});
    print_examples(kExamples);
    print_entries("Exit status", kExitStatuses);
    print_entries("Environment", kVariables);
  });
}

bool print_help(const Command& command) {
  return print_output([&] {
    printf("%s.\n\nUsage: cudaprobe %s [OPTION]...%s%s\n\nOptions:\n", command.summary,
           command.name, command.operands == Operands::kNone ? "" : " ", command.operands_usage);
    for (const Option& option : command.options) print_option(option);
    for (const Option& option : command.common_options) print_option(option);
    print_examples(command.examples);
  });
}

}  // namespace cudaprobe::cli
