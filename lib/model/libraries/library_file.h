// A shared library, and how the dynamic loader comes by it.
#pragma once

#include <cstdint>
#include <string_view>

#include "lib/base/enum_names.h"

namespace cudaprobe {

// In the order in which the loader looks.
enum class FoundBy : int32_t { kAlreadyLoaded, kRpath, kLibraryPath, kRunpath, kCache, kDefault };
ENUM_NAMES(FoundBy, {kAlreadyLoaded, "already loaded"}, {kRpath, "RPATH"},
           {kLibraryPath, "LD_LIBRARY_PATH"}, {kRunpath, "RUNPATH"}, {kCache, "the loader's cache"},
           {kDefault, "the loader's default folders"})

struct LibraryFile {
  std::string_view path;  // absolute
  FoundBy found_by = FoundBy::kDefault;
};

}  // namespace cudaprobe
