// What goes to NVRTC and what comes back: nvcc's options, ptxas's log, and the names in PTX.
#include <map>
#include <set>

#include "lib/jit/options.h"
#include "lib/jit/resources.h"
#include "tests/fuzz/fuzz.h"

namespace {

using namespace cudaprobe;
using namespace fuzz;

struct ValueOption {
  const char* short_name;
  const char* long_name;
  const char* value;
};

constexpr ValueOption kValueOptions[] = {
    {"-D", "--define-macro", "N=4"},
    {"-I", "--include-path", "/my headers"},
    {"-std", "--std", "c++17"},
    {"-maxrregcount", "--maxrregcount", "32"},
    {"-Xptxas", "--ptxas-options", "-dlcm=cg,-v"},
    {"-arch", "--gpu-architecture", "sm_80"},
    {"-code", "--gpu-code", "[sm_86,compute_86]"},
    {"-gencode", "--generate-code", "arch=compute_90,code=sm_90a"},
    {"-O", "--optimize", "3"},
};

void add_any_spelling(const ValueOption& option, Strings& words) {
  const std::string name = one_of({option.short_name, option.long_name});
  if (one_in(3)) {
    words.insert(words.end(), {name, option.value});
  } else {
    words.push_back(name + (name.size() == 2 && one_in(2) ? "" : one_of({"=", " "})) +
                    option.value);
  }
}

Result<CompilerOptions> parsed(Arena& arena, const Strings& words) {
  input(joined(words, " | "));
  std::vector<std::string_view> views;
  for (const std::string& word : words) views.push_back(exact(word));
  return parse_compiler_options(arena, views);
}

// Options that ask for the same again.
Strings written_out(Arena& arena, const CompilerOptions& options) {
  Strings words = strings_of(options.general);
  for (const std::string_view word : options.assembler)
    words.push_back("-Xptxas=" + std::string(word));
  for (const CodeTarget& target : options.targets) {
    words.push_back("-code=" + std::string(target_text(arena, target)));
  }
  if (options.wants_resource_lines) words.emplace_back("-res-usage");
  return words;
}

// Registers, shared memory, stack, spill stores and spill loads.
using Usage = std::array<int64_t, 5>;

std::string properties_lines(const std::string& name, const Usage& usage) {
  return "ptxas info    : Function properties for " + name + "\nptxas         .     " +
         std::to_string(usage[2]) + " bytes stack frame, " + std::to_string(usage[3]) +
         " bytes spill stores, " + std::to_string(usage[4]) + " bytes spill loads\n";
}

std::string kernel_lines(const std::string& name, const Usage& usage) {
  return "ptxas info    : Compiling entry function '" + name + "' for 'sm_90'\n" +
         properties_lines(name, usage) + "ptxas info    : Used " + std::to_string(usage[0]) +
         " registers, used 1 barriers" +
         (usage[1] == 0 ? "" : ", " + std::to_string(usage[1]) + " bytes smem") + "\n";
}

std::string any_kernel_name() {
  return "_Z" + any_text(6, "abk019_");
}

}  // namespace

TEST_CASE("options mean the same however they are spelled, and when they are translated again") {
  for_random_inputs("compiler options", [] {
    Strings plain;
    Strings words;
    for (uint64_t left = 1 + below(5); left > 0; --left) {
      const ValueOption option = one_of(kValueOptions);
      plain.push_back(std::string(option.long_name) + "=" + option.value);
      add_any_spelling(option, words);
    }
    Arena arena;
    const Result<CompilerOptions> expected = parsed(arena, plain);
    const Result<CompilerOptions> respelled = parsed(arena, words);
    REQUIRE((expected && respelled));
    REQUIRE(written_out(arena, *respelled) == written_out(arena, *expected));

    std::string& changed = words[below(words.size())];
    changed = mutated_text(changed);
    const Result<CompilerOptions> options = parsed(arena, words);
    if (!options) {
      REQUIRE(options.error().status == CUDAPROBE_ERROR_INVALID_ARGUMENT);
      return false;
    }
    for (const std::string_view word : options->general) REQUIRE(word.starts_with('-'));
    const Strings again = written_out(arena, *options);
    const Result<CompilerOptions> twice = parsed(arena, again);
    REQUIRE(twice);
    // Space around a value is all that may go.
    const auto squeezed = [](const Strings& all) {
      return joined(fields_of(joined(all, "|"), " \t\r\n"), "");
    };
    REQUIRE(squeezed(written_out(arena, *twice)) == squeezed(again));
    return true;
  });
}

TEST_CASE("ptxas's figures go to their own kernels, whatever the log quotes") {
  for_random_inputs("ptxas logs", [] {
    std::map<std::string, Usage> kernels;
    std::string log;
    std::string warnings;
    for (uint64_t left = below(5); left > 0; --left) {
      Usage usage{};
      for (int64_t& figure : usage) figure = static_cast<int64_t>(any_number() / 2);
      const std::string name = any_kernel_name();
      if (!kernels.emplace(name, usage).second) continue;
      const std::string quote =
          "  // " + fields_of(mutated_text(kernel_lines("k", {})), "\n")[0] + "\n";
      log += kernel_lines(name, usage) + quote + properties_lines("callee", {1, 2, 3, 4, 5});
      warnings += quote;
    }
    Arena arena;
    std::map<std::string, Usage> found;
    for (const KernelUsage& each : kernels_in_log(arena, exact(input(log)))) {
      found[std::string(each.name)] = {each.registers.value(), each.shared_bytes.value(),
                                       each.stack_bytes.value(), each.spill_store_bytes.value(),
                                       each.spill_load_bytes.value()};
    }
    REQUIRE(found == kernels);
    REQUIRE(without_resource_lines(arena, exact(log)) == warnings);

    const std::string damaged = input(mutated_text(log));
    const List<KernelUsage> left = kernels_in_log(arena, exact(damaged));
    REQUIRE(std::ranges::is_sorted(left, {}, &KernelUsage::name));
    for (const KernelUsage& each : left)
      REQUIRE(test::contains(damaged, "'" + std::string(each.name)));
    REQUIRE(kernels_in_log(arena, without_resource_lines(arena, damaged)).empty());
    return left.size() == kernels.size();
  });
}

TEST_CASE("each kernel of a PTX text is named once") {
  const std::string sample = test::read_file(test::source_path("kernels/memory_pattern.ptx"));
  for_random_inputs(
      "PTX texts",
      [&] {
        std::string ptx = sample.substr(below(sample.size()), 600);
        for (uint64_t left = below(4); left > 0; --left) {
          ptx +=
              "\n" + one_of({".visible", ".weak", "//"}) + " .entry " + any_kernel_name() + "(\n";
        }
        ptx = input(mutated_text(ptx));
        std::set<std::string> expected;
        for (const std::string& line : fields_of(ptx, "\n")) {
          const size_t place = line.find(".entry ");
          if (!line.starts_with('.') || place == std::string::npos) continue;
          expected.insert(trimmed(fields_of(line.substr(place + 7), "(")[0]));
        }
        expected.erase("");
        Arena arena;
        Strings names;
        for (const KernelUsage& each : kernels_in_ptx(arena, exact(ptx)))
          names.emplace_back(each.name);
        REQUIRE(names == strings_of(expected));
        return !names.empty();
      },
      3);
}
