#include "lib/profile/find_cupti.h"

#include <algorithm>
#include <cstdlib>

#include "lib/base/strings.h"
#include "lib/host/libraries/toolkits.h"
#include "lib/model/facts.h"
#include "lib/model/libraries/cuda_releases.h"
#include "lib/nvidia/library.h"
#include "lib/os/files.h"

namespace cudaprobe {
namespace {

constexpr const char* kVariable = "CUDAPROBE_CUPTI";
constexpr int32_t kOldestMajor = 12;

enum class Fit { kSameMajor, kOlder, kTooNew, kTooOld };

Fit fit_of(const ToolkitLibrary& library, int32_t driver_version) {
  const int32_t driver_major = cuda_major(driver_version);
  if (!library.version) return Fit::kOlder;  // worth a try
  if (library.version->major < kOldestMajor) return Fit::kTooOld;
  if (library.version->major > driver_major) return Fit::kTooNew;
  return library.version->major == driver_major ? Fit::kSameMajor : Fit::kOlder;
}

std::string_view obstacle_to(Arena& arena, const ToolkitLibrary& library, int32_t driver_version) {
  const Fit fit = fit_of(library, driver_version);
  if (fit < Fit::kTooNew) return "";
  const std::string_view what =
      arena.concat({library.path, " is CUPTI ", toolkit_version_text(arena, library.version)});
  if (fit == Fit::kTooOld)
    return arena.concat({what, "; profiling needs ", kOldestMajor, " or later"});
  return arena.concat(
      {what, ", which is too new for a driver of CUDA ", cuda_version_text(arena, driver_version)});
}

bool is_for_administrators(Arena& arena, std::string_view root) {
  const auto parameters = read_file(arena, arena.concat({root, "/proc/driver/nvidia/params"}));
  return parameters && field_value(*parameters, "RmProfilingAdminOnly") == "1";
}

}  // namespace

CuptiFacts find_cupti(Arena& arena, std::string_view root, int32_t driver_version) {
  const char* variable = secure_getenv(kVariable);
  const std::string_view named = variable == nullptr ? "" : variable;
  const List<ToolkitLibrary> copies = find_toolkit_libraries(arena, {root, named}, "libcupti.so");
  const auto rank = [&](const ToolkitLibrary& each) {
    return std::pair(each.source != ToolkitSource::kAlreadyLoaded, fit_of(each, driver_version));
  };
  CuptiFacts facts{.is_for_administrators = is_for_administrators(arena, root)};
  for (const ToolkitLibrary& each : copies) {
    if (!named.empty() && each.source != ToolkitSource::kExplicit) continue;
    if (!facts.library || rank(each) < rank(*facts.library)) facts.library = each;
  }
  if (!facts.library) {
    facts.obstacle =
        named.empty()
            ? arena.concat({"libcupti.so was not found: install the CUDA toolkit's CUPTI, or set ",
                            kVariable, " to its path"})
            : arena.concat({kVariable, " is ", named, ", where there is no libcupti.so"});
    return facts;
  }
  facts.obstacle = obstacle_to(arena, *facts.library, driver_version);
  const auto major = [](const ToolkitLibrary& each) {
    return each.version.value_or(ToolkitVersion()).major;
  };
  facts.loader_finds_one = std::ranges::any_of(copies, [&](const ToolkitLibrary& each) {
    return each.on_loader_path && major(each) == major(*facts.library);
  });
  return facts;
}

Result<void*> open_cupti(Arena& arena, int32_t driver_version) {
  const CuptiFacts facts = find_cupti(arena, "", driver_version);
  TRY(arena.status());
  if (!facts.library || !facts.obstacle.empty()) {
    return make_error(CUDAPROBE_ERROR_UNAVAILABLE, {facts.obstacle});
  }
  return open_library(arena, facts.library->path);
}

}  // namespace cudaprobe
