// Binary formats against writers of them. tests/inspect/readers.cpp damages whole files.
#include <elf.h>
#include <sys/mman.h>

#include <set>

#include "lib/elf/fatbin.h"
#include "lib/elf/lz4.h"
#include "tests/fuzz/fuzz.h"
#include "tests/inspect/workshop.h"
#include "tests/support/compute.h"

namespace {

using namespace cudaprobe;
using namespace fuzz;

// What a length adds to a block, beyond its four bits in the token.
std::string lz4_length(size_t length) {
  if (length < 15) return "";
  return std::string((length - 15) / 255, '\xff') + static_cast<char>((length - 15) % 255);
}

void add_lz4_sequence(std::string& block, std::string& content) {
  const std::string literals = "x" + any_text(one_in(8) ? 600 : 20);
  content += literals;
  const auto distance = static_cast<uint16_t>(1 + below(content.size()));
  const size_t extra = below(one_in(8) ? 600 : 20);
  for (size_t i = 0; i < 4 + extra; ++i) content += content[content.size() - distance];
  block +=
      static_cast<char>(std::min<size_t>(literals.size(), 15) << 4 | std::min<size_t>(extra, 15));
  block += lz4_length(literals.size()) + literals + bytes_of(distance) + lz4_length(extra);
}

std::optional<std::string> unpacked(const std::string& block, size_t size) {
  const std::vector<uint8_t> packed(block.begin(), block.end());
  std::vector<uint8_t> start(size);
  if (!unpack_lz4_start(packed, start)) return std::nullopt;
  return std::string(start.begin(), start.end());
}

template <class T>
T value_at(const std::string& bytes, size_t offset) {
  T value{};
  memcpy(&value, &bytes.at(offset), sizeof value);
  return value;
}

// Whether every part that the image's header announces is there.
bool model_is_whole(const std::string& image) {
  const auto holds = [&](__uint128_t offset, uint64_t size) {
    return offset + size <= image.size();
  };
  if (image.starts_with(kFatbinMagic)) {
    return holds(0, 16) && holds(value_at<uint16_t>(image, 6), value_at<uint64_t>(image, 8));
  }
  if (!image.starts_with(ELFMAG)) return test::contains(image, ".version");
  if (!holds(0, sizeof(Elf64_Ehdr))) return false;
  const auto header = value_at<Elf64_Ehdr>(image, 0);
  return holds(header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize) &&
         holds(header.e_phoff, uint64_t{header.e_phnum} * header.e_phentsize);
}

}  // namespace

TEST_CASE("LZ4 gives back the start of what was packed, and no more") {
  for_random_inputs("LZ4 blocks", [] {
    std::string block;
    std::string content;
    for (uint64_t left = 1 + below(4); left > 0; --left) add_lz4_sequence(block, content);
    const size_t size = 1 + below(content.size());
    REQUIRE(unpacked(input(block), size) == content.substr(0, size));
    REQUIRE_FALSE(unpacked(block, content.size() + 1));
    const auto from_cut = unpacked(input(block.substr(0, below(block.size()))), size);
    if (from_cut) REQUIRE(*from_cut == content.substr(0, size));
    return unpacked(input(mutated_bytes(block)), size).has_value();
  });
}

TEST_CASE("a fatbin's images and modules are those that were put in") {
  for_random_inputs(
      "fatbins",
      [] {
        std::string bytes;
        std::set<std::string> all;
        int64_t modules = 0;
        int64_t native_on_sm_86 = 0;
        for (uint64_t left = 1 + below(5); left > 0; --left, ++modules) {
          Strings images(1 + below(4));
          for (std::string& image : images) {
            image = one_of(
                {"sm_75", "sm_80", "sm_86", "sm_89", "sm_90a", "compute_80", "compute_100f"});
          }
          all.insert(images.begin(), images.end());
          native_on_sm_86 +=
              std::ranges::count(images, "sm_80") || std::ranges::count(images, "sm_86");
          bytes += test::fatbin(images) + std::string(4 * below(3), '\0');
        }
        const Descriptor file(memfd_create("fatbin", MFD_CLOEXEC));
        REQUIRE(write_all(file.get(), input(bytes)));
        Arena arena;
        GpuCode code;
        REQUIRE(add_fatbins(arena, FileRange(file.get(), bytes.size()), code));
        std::set<std::string> found;
        for (const Image& image : code.images) found.emplace(image_name(arena, image));
        REQUIRE(found == all);
        const Fit fit = fit_of(code, {8, 6}, {});
        REQUIRE(fit.modules == modules);
        REQUIRE(fit.native == native_on_sm_86);
        return fit.coverage() == Coverage::kAll;
      },
      3);
}

TEST_CASE("the driver is given a module's image just when it is whole") {
  // The fake refuses what reaches it, unread.
  const test::Machine machine("h100", {"fault = cuModuleLoadDataEx=200"});
  const test::ScopedEnv no_log({"FAKE_LOG"});
  const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3},
                          .e_phoff = 128,
                          .e_shoff = 64,
                          .e_phentsize = 56,
                          .e_phnum = 1,
                          .e_shentsize = 64,
                          .e_shnum = 1};
  const Strings samples = {bytes_of(header) + std::string(120, '\0'), test::fatbin({"sm_90"}),
                           ".version 8.0\n.target sm_90\n"};
  for_random_inputs("module images", [&] {
    static const test::Context context;
    const std::string image = input(mutated_bytes(one_of(samples)));
    cudaprobe_module* module = nullptr;
    const cudaprobe_status status =
        cudaprobe_module_load(context.get(), exact(image).data(), image.size(), &module, nullptr);
    REQUIRE(status ==
            (model_is_whole(image) ? CUDAPROBE_ERROR_NVIDIA : CUDAPROBE_ERROR_INVALID_ARGUMENT));
    return model_is_whole(image);
  });
}
