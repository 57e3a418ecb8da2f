#include "lib/model/libraries/toolkit.h"

#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

std::optional<int32_t> take_number(std::string_view& text) {
  const std::string_view digits = leading_digits(text);
  text.remove_prefix(digits.size());
  return parse_integer<int32_t>(digits);
}

}  // namespace

std::string_view phrase_for(ToolkitSource source) {
  switch (source) {
    case ToolkitSource::kExplicit: return "the one that was asked for";
    case ToolkitSource::kAlreadyLoaded: return "already loaded";
    case ToolkitSource::kLoadedToolkit: return "in the toolkit that this process already uses";
    case ToolkitSource::kWheel: return "in a pip wheel";
    case ToolkitSource::kConda: return "in the conda environment";
    case ToolkitSource::kCudaHome: return "under CUDA_HOME";
    case ToolkitSource::kCudaPath: return "under CUDA_PATH";
    case ToolkitSource::kNvcc: return "beside the nvcc on PATH";
    case ToolkitSource::kLoader: return "on the loader's path";
    case ToolkitSource::kUsualFolder: return "in a usual toolkit folder";
  }
  return "";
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
