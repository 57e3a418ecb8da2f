// Which of the machine's copies of NVRTC to compile with.
#pragma once

#include <string_view>

#include "lib/base/list.h"
#include "lib/host/system_files.h"
#include "lib/jit/need.h"
#include "lib/model/libraries/toolkit.h"

namespace cudaprobe {

// The copies to choose among, best first. If `explicit_path` or else $CUDAPROBE_NVRTC names one,
// it is the only one. Loads nothing.
List<NvrtcCopy> find_nvrtc_copies(const Host& host, std::string_view explicit_path);

struct Compiler {
  void* library = nullptr;  // loaded for good, with its builtins
  ToolkitVersion version;
  std::string_view toolkit_root;
  CodeTarget target;
};

// Asks the copies in turn what they can do, and notes in each what became of it. Only the chosen
// one stays loaded.
Result<Compiler> choose_nvrtc(Arena& arena, List<NvrtcCopy>& copies, const NvrtcNeed& need);

}  // namespace cudaprobe
