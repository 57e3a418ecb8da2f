// What the dynamic loader would do with one executable or shared object.
#pragma once

#include <string_view>

#include "lib/host/binary/binary_store.h"
#include "lib/host/system_files.h"

namespace cudaprobe {

constexpr size_t kMaxLoadedLibraries = 2048;
constexpr size_t kMaxSearchFolders = 2048;  // for one of them

struct LoadSettings {
  const Host& host;
  std::string_view library_path;
  std::string_view preload;
  bool assume_driver = false;  // the driver's libraries will be there, whether or not they are now
};

struct PlannedLibrary {
  Need need;
  StoredFile* file = nullptr;  // null unless it would load
};

struct LoadPlan {
  List<PlannedLibrary> libraries;  // in the loader's order
  std::string_view missing_interpreter;
  List<Unresolved> unresolved;
  List<std::string_view> unlinked_symbols;  // of CUDA libraries that nothing brings in; sorted
};

// The plan lives in `arena`, which may be shorter-lived than the store's.
Result<LoadPlan> plan_load(Arena& arena, BinaryStore& store, const LoadSettings& settings,
                           std::string_view path, StoredFile& file);

}  // namespace cudaprobe
