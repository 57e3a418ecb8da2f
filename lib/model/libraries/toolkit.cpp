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

std::string_view reason_for(Arena& arena, const NvrtcCopy& copy) {
  const std::string_view where = arena.concat({"it is ", phrase_for(copy.library.source)});
  const std::string_view target = copy.target ? image_name(arena, *copy.target) : "this GPU";
  const std::string_view error = copy.load_error;
  switch (copy.choice) {
    case NvrtcChoice::kUnexamined: break;
    case NvrtcChoice::kNotNeeded:
      return arena.concat({where, ", and the chosen one comes earlier in the search"});
    case NvrtcChoice::kChosen: return arena.concat({where, " and knows ", target});
    case NvrtcChoice::kChosenForOlderPtx:
      return arena.concat({where, ", and none here knows ", target});
    case NvrtcChoice::kUnloadable:
      if (error.empty()) return "it was asked for, and there is no NVRTC there";
      return arena.concat({"it cannot be used: ", error});
    case NvrtcChoice::kUnsupported: return "it is older than 11.2";
    case NvrtcChoice::kBuiltinsMissing:
      if (!error.empty()) return arena.concat({"its builtins do not load: ", error});
      return arena.concat({kBuiltinsPrefix, toolkit_version_text(arena, copy.library.version),
                           " is not beside it or on the loader's path"});
    case NvrtcChoice::kTooNewForDriver:
      return arena.concat({"the driver, which supports CUDA ",
                           cuda_version_text(arena, copy.cuda_driver_version), ", cannot load its ",
                           copy.target && copy.target->kind == ImageKind::kPtx ? "PTX" : "cubins"});
    case NvrtcChoice::kTooOldForGpu: return arena.concat({"it does not know ", target});
    case NvrtcChoice::kTooNewForGpu: return arena.concat({"it no longer compiles for ", target});
  }
  return "";
}

std::string_view cuda_version_text(Arena& arena, std::optional<int32_t> version) {
  if (!version) return "unknown";
  return arena.concat({*version / 1000, '.', *version % 1000 / 10});
}

std::string_view describe(Arena& arena, const NvrtcCopy& copy) {
  return arena.concat({copy.library.path, " (", toolkit_version_text(arena, copy.library.version),
                       "): ", reason_for(arena, copy)});
}

}  // namespace cudaprobe
