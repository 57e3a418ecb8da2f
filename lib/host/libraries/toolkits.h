// Every copy of a toolkit's library on this machine, found without loading any.
#pragma once

#include <string_view>

#include "lib/base/list.h"
#include "lib/model/libraries/toolkit.h"

namespace cudaprobe {

struct ToolkitSearch {
  std::string_view root;           // the system's own folders are read under this
  std::string_view explicit_path;  // a library's file, its folder, or a toolkit's root
};

// `name` is a soname, or one without its version for every version: "libnvrtc.so". Each file comes
// once, in the order of ToolkitSource, and among equals the newest first. With an explicit path,
// the others are listed too: a caller that honours it takes only a kExplicit one.
List<ToolkitLibrary> find_toolkit_libraries(Arena& arena, const ToolkitSearch& search,
                                            std::string_view name);

// NVRTC, CUPTI, the runtime, cuBLAS and the like, as far as this process has loaded them.
List<ToolkitLibrary> loaded_toolkit_libraries(Arena& arena);

}  // namespace cudaprobe
