// What the copies of NVRTC that were passed over can do. The real library leaks some 75 kB each
// time that it is loaded and unloaded, so a host that compiles often must not ask them again.
#pragma once

#include <array>
#include <optional>

#include "lib/model/libraries/toolkit.h"
#include "lib/os/files.h"

namespace cudaprobe {

struct NvrtcAbilities {
  ToolkitVersion version;
  std::array<int, 64> capabilities = {};  // 90 for sm_90, and then zeroes
};

// Both are safe on any thread. A file that has changed is another file, and only the first few are
// remembered.
void remember_passed_over(const FileStatus& file, const NvrtcAbilities& abilities);
std::optional<NvrtcAbilities> recall_passed_over(const FileStatus& file);

}  // namespace cudaprobe
