// The libraries of CUDA toolkits, as opposed to the driver's.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/arena.h"
#include "lib/base/enum_names.h"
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
  WIRE_FIELDS(major, minor)
  auto operator<=>(const ToolkitVersion&) const = default;
};

// Of the digits that start the text: "12" and "12.4.127-0" both have one.
std::optional<ToolkitVersion> parse_toolkit_version(std::string_view text);
// "12.4", "12.x" or "unknown".
std::string_view toolkit_version_text(Arena& arena, std::optional<ToolkitVersion> version);

struct ToolkitLibrary {
  std::string_view path;  // absolute, with no symbolic link in it
  std::string_view root;  // libraries with the same root were installed together
  ToolkitSource source = ToolkitSource::kUsualFolder;
  std::optional<ToolkitVersion> version;
  bool on_loader_path = false;  // a plain dlopen of its soname gives this very file
  WIRE_FIELDS(path, root, source, version, on_loader_path)
};

// What became of a copy of NVRTC when one was chosen.
enum class NvrtcChoice : int32_t {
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

struct NvrtcCopy {
  ToolkitLibrary library;
  NvrtcChoice choice = NvrtcChoice::kNotNeeded;
  std::string_view reason;  // for people: why it was chosen or passed over
  WIRE_FIELDS(library, choice, reason)
};

inline bool is_chosen(const NvrtcCopy& copy) {
  return copy.choice == NvrtcChoice::kChosen || copy.choice == NvrtcChoice::kChosenForOlderPtx;
}

// "/opt/cuda/lib64/libnvrtc.so.12 (12.4): it is under CUDA_HOME"
std::string_view describe(Arena& arena, const NvrtcCopy& copy);

}  // namespace cudaprobe
