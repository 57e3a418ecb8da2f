// The libraries of CUDA toolkits, as opposed to the driver's.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/arena.h"
#include "lib/base/enum_names.h"
#include "lib/model/binary/gpu_code.h"
#include "lib/model/fields.h"

namespace cudaprobe {

// Where a library was found, in order of preference.
enum class ToolkitSource : int32_t {
  kExplicit,
  kAlreadyLoaded,
  kLoadedToolkit,  // in the toolkit that another loaded library came from
  kWheel,
  kConda,
  kCudaHome,
  kCudaPath,
  kNvcc,
  kLoader,
  kUsualFolder,
};
ENUM_NAMES(ToolkitSource, {kExplicit, "explicit"}, {kAlreadyLoaded, "already-loaded"},
           {kLoadedToolkit, "loaded-toolkit"}, {kWheel, "wheel"}, {kConda, "conda"},
           {kCudaHome, "cuda-home"}, {kCudaPath, "cuda-path"}, {kNvcc, "nvcc"}, {kLoader, "loader"},
           {kUsualFolder, "usual-folder"})

// To follow "it is": "under CUDA_HOME".
std::string_view phrase_for(ToolkitSource source);

struct ToolkitVersion {
  int32_t major = 0;
  std::optional<int32_t> minor;
  FIELDS(FIELD(major), FIELD(minor))
  auto operator<=>(const ToolkitVersion&) const = default;
};

// Of the digits that start the text: "12" and "12.4.127-0" both have one.
std::optional<ToolkitVersion> parse_toolkit_version(std::string_view text);
// "12.4", "12.x" or "unknown".
std::string_view toolkit_version_text(Arena& arena, std::optional<ToolkitVersion> version);

// "13.0" from CUDA's 13000, or "unknown".
std::string_view cuda_version_text(Arena& arena, std::optional<int32_t> version);

// NVRTC opens this library, with its own major and minor version after it, when it compiles.
constexpr std::string_view kBuiltinsPrefix = "libnvrtc-builtins.so.";

struct ToolkitLibrary {
  std::string_view path;  // absolute, with no symbolic link in it
  std::string_view root;  // libraries with the same root were installed together
  ToolkitSource source = ToolkitSource::kUsualFolder;
  std::optional<ToolkitVersion> version;
  bool on_loader_path = false;  // a plain dlopen of its soname gives this very file
  FIELDS(FIELD(path), FIELD(root), FIELD(source), FIELD(version), FIELD(on_loader_path))
};

// What became of a copy of NVRTC when one was chosen.
enum class NvrtcChoice : int32_t {
  kUnexamined,
  kNotNeeded,  // a better one came first
  kChosen,
  kChosenForOlderPtx,  // none knows the GPU
  kUnloadable,
  kUnsupported,  // older than we can use
  kBuiltinsMissing,
  kTooNewForDriver,
  kTooOldForGpu,
  kTooNewForGpu,
};
ENUM_NAMES(NvrtcChoice, {kUnexamined, "unexamined"}, {kNotNeeded, "not-needed"},
           {kChosen, "chosen"}, {kChosenForOlderPtx, "chosen-for-older-ptx"},
           {kUnloadable, "unloadable"}, {kUnsupported, "unsupported"},
           {kBuiltinsMissing, "builtins-missing"}, {kTooNewForDriver, "too-new-for-driver"},
           {kTooOldForGpu, "too-old-for-gpu"}, {kTooNewForGpu, "too-new-for-gpu"})

struct NvrtcCopy {
  ToolkitLibrary library;
  NvrtcChoice choice = NvrtcChoice::kUnexamined;
  // What the choice rested on, as far as it got.
  std::optional<Image> target;
  std::optional<int32_t> cuda_driver_version;
  std::string_view load_error;
  FIELDS(FIELD(library), FIELD(choice), FIELD(target), FIELD(cuda_driver_version),
         FIELD(load_error))
};

inline bool is_chosen(const NvrtcCopy& copy) {
  return copy.choice == NvrtcChoice::kChosen || copy.choice == NvrtcChoice::kChosenForOlderPtx;
}

// For people: why it was chosen or passed over. A NUL follows it.
std::string_view reason_for(Arena& arena, const NvrtcCopy& copy);

// "/opt/cuda/lib64/libnvrtc.so.12 (12.4): it is under CUDA_HOME"
std::string_view describe(Arena& arena, const NvrtcCopy& copy);

}  // namespace cudaprobe
