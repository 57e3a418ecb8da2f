#include "lib/base/strings.h"
#include "lib/jit/need.h"
#include "lib/jit/resources.h"
#include "tests/support/test.h"

using namespace cudaprobe;
using test::Strings;

namespace {

Result<CompilerOptions> parse(Arena& arena, const Strings& words) {
  return parse_compiler_options(arena, std::vector<std::string_view>(words.begin(), words.end()));
}

// "general options | ptxas's options", or the error.
std::string translated(const Strings& words) {
  Arena arena;
  const auto options = parse(arena, words);
  if (!options) return options.error().message;
  return std::string(arena.concat(
      {join(arena, options->general, " "), '|', join(arena, options->assembler, " ")}));
}

std::string target_for(const Strings& words, std::optional<Capability> gpu,
                       const char* named = nullptr) {
  Arena arena;
  const auto options = parse(arena, words);
  if (!options) return options.error().message;
  const auto need = decide_need(arena, named ? std::optional(*parse_target(named)) : std::nullopt,
                                *options, gpu ? std::optional(Target{*gpu, 13000}) : std::nullopt);
  return need ? std::string(target_text(arena, need->target)) : need.error().message;
}

}  // namespace

TEST_CASE("every spelling of a ptxas option is the same option") {
  for (const Strings& words : std::vector<Strings>{{"-Xptxas", "-dlcm=cg"},
                                                   {"-Xptxas=-dlcm=cg"},
                                                   {"-Xptxas -dlcm=cg"},
                                                   {"--ptxas-options=-dlcm=cg"},
                                                   {"--ptxas-options", "\"-dlcm=cg -v\""},
                                                   {"-Xptxas", "-v,-dlcm=cg\r"}}) {
    CHECK(translated(words) == "|-dlcm=cg");
  }
  CHECK(translated({"-Xptxas", "-O1,-dlcm=ca", "-Xptxas", "-warn-spills"}) ==
        "|-O1 -dlcm=ca -warn-spills");
}

TEST_CASE("a value may be attached or follow") {
  CHECK(translated({"-maxrregcount=32", "--maxrregcount", "40"}) ==
        "--maxrregcount=32 --maxrregcount=40|");
  CHECK(translated({"-DA=f(1, 2)", "-D", "B", "-Imy folder", "-isystem", "x=y", "-std", "c++17"}) ==
        "--define-macro=A=f(1, 2) --define-macro=B --include-path=my folder --include-path=x=y "
        "--std=c++17|");
  CHECK(translated({"-O3", "-m64", "-lineinfo", "--from-the-future=1"}) ==
        "-lineinfo --from-the-future=1|");
}

TEST_CASE("an option with no meaning here is refused by name") {
  for (const std::string name : {"-Xcompiler", "-shared", "-o", "-c", "-g", "-dlto", "-ccbin"}) {
    CHECK_CONTAINS(translated({name, "x"}), "the option " + name + " has no meaning here");
  }
  CHECK(translated({"-Xptxas", "--help"}) == "the ptxas option --help has no meaning here");
  CHECK(translated({"-Xptxas"}) == "the option -Xptxas needs a value");
  CHECK(translated({"-O3 -lineinfo"}) == "the option -O needs a number, not 3 -lineinfo");
  CHECK(translated({"other.cu"}) == "\"other.cu\" is not an option");
  CHECK_CONTAINS(translated({"-Werror", "all-warnings"}), "the option -Werror is unknown here");
  CHECK_CONTAINS(translated({"-gencode", "sm_90"}), "-gencode needs a value such as");
  for (const std::string bad :
       {"all", "sm_", "sm_9", "sm_90x", "sm_-90", "lto_90", "a", "sm_80a", "sm_90f"}) {
    CHECK_CONTAINS(translated({"-arch=" + bad}), "\"" + bad + "\" is not an architecture");
  }
}

TEST_CASE("the GPU picks among targets as the driver would") {
  const Strings several = {"-gencode", "arch=compute_75,code=sm_75",
                           "-gencode=arch=compute_80,code=\"sm_80,compute_80\"",
                           "--generate-code=arch=compute_90a,code=[sm_90a]"};
  CHECK(target_for(several, Capability{8, 6}) == "sm_80");
  CHECK(target_for(several, Capability{9, 0}) == "sm_90a");
  CHECK(target_for(several, Capability{12, 0}) == "compute_80");
  CHECK_CONTAINS(target_for(several, Capability{7, 0}), "runs on this GPU, which is sm_70");
  CHECK(target_for(several, {}, "7.5") == "sm_75");
  CHECK_CONTAINS(target_for(several, {}, "sm_86"), "the architecture is sm_86, but the options");

  CHECK(target_for({"-arch=sm_80"}, {}) == "sm_80");
  CHECK(target_for({"-arch=sm_80"}, Capability{9, 0}) == "compute_80");
  CHECK(target_for({"-arch", "compute_80", "-code", "sm_86"}, {}) == "sm_86");
  CHECK(target_for({"-arch=sm_100f"}, Capability{10, 3}) == "sm_100f");
  CHECK(target_for({"-arch=native", "-ptx"}, Capability{12, 1}) == "compute_121");
}

TEST_CASE("a Jetson takes PTX over the machine code of the cards of its generation") {
  CHECK(target_for({"-arch=sm_80"}, Capability{8, 7}) == "compute_80");
  CHECK(target_for({"-arch=sm_87"}, Capability{8, 7}) == "sm_87");
  CHECK(target_for({"-arch=sm_87"}, Capability{8, 9}) == "compute_87");
}

TEST_CASE("a kernel's figures are not those of a function that it calls") {
  const std::string log =
      "a.cu(1): warning: unused\n  ptxas info    : Used 1 registers\n"
      "ptxas info    : Compiling entry function 'k' for 'sm_80'\n"
      "ptxas info    : Function properties for k\n"
      "ptxas         .     160 bytes stack frame, 8 bytes spill stores, 12 bytes spill loads\n"
      "ptxas info    : Used 32 registers, used 1 barriers, 128 bytes smem, 360 bytes cmem[0]\n"
      "ptxas info    : Function properties for f\n"
      "ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n";
  Arena arena;
  const List<KernelUsage> kernels = kernels_in_log(arena, log);
  REQUIRE(kernels.size() == 1);
  const KernelUsage& k = kernels[0];
  CHECK(std::vector{k.registers, k.shared_bytes, k.stack_bytes, k.spill_store_bytes,
                    k.spill_load_bytes} ==
        std::vector<std::optional<int64_t>>{32, 128, 160, 8, 12});
  CHECK(without_resource_lines(arena, log) ==
        "a.cu(1): warning: unused\n  ptxas info    : Used 1 registers\n");
}
