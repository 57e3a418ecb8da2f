#include "lib/model/toolkit.h"

#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

struct SourceWords {
  std::string_view name;
  std::string_view phrase;
};

// In the order of ToolkitSource.
constexpr SourceWords kSourceWords[] = {
    {"explicit", "the one that was asked for"},
    {"already-loaded", "already loaded"},
    {"loaded-toolkit", "in the toolkit that this process already uses"},
    {"wheel", "in a pip wheel"},
    {"conda", "in the conda environment"},
    {"cuda-home", "under CUDA_HOME"},
    {"cuda-path", "under CUDA_PATH"},
    {"nvcc", "beside the nvcc on PATH"},
    {"loader", "on the loader's path"},
    {"usual-folder", "in a usual toolkit folder"},
};

std::optional<int32_t> take_number(std::string_view& text) {
  const std::string_view digits = leading_digits(text);
  text.remove_prefix(digits.size());
  return parse_integer<int32_t>(digits);
}

}  // namespace

std::string_view name_of(ToolkitSource source) {
  return kSourceWords[static_cast<size_t>(source)].name;
}

std::string_view phrase_for(ToolkitSource source) {
  return kSourceWords[static_cast<size_t>(source)].phrase;
}

std::optional<ToolkitVersion> parse_toolkit_version(std::string_view text) {
  const auto major = take_number(text);
  if (!major) return std::nullopt;
  if (!starts_with(text, ".")) return ToolkitVersion{*major};
  text.remove_prefix(1);
  return ToolkitVersion{*major, take_number(text)};
}

std::string_view toolkit_version_text(Arena& arena, std::optional<ToolkitVersion> version) {
  if (!version) return "unknown";
  if (!version->minor) return arena.concat({version->major, ".x"});
  return arena.concat({version->major, '.', *version->minor});
}

std::string_view describe(Arena& arena, const NvrtcCopy& copy) {
  return arena.concat({copy.library.path, " (", toolkit_version_text(arena, copy.library.version),
                       "): ", copy.reason});
}

}  // namespace cudaprobe
