// Whether the toolkits that this environment leads to suit each other, the driver and the GPUs.
#include "lib/base/callback.h"
#include "lib/base/paths.h"
#include "lib/base/strings.h"
#include "lib/diagnosis/rules.h"
#include "lib/model/libraries/cuda_releases.h"

namespace cudaprobe {
namespace {

using Libraries = List<ToolkitLibrary>;

// A file's name can state any number.
bool is_release(const std::optional<ToolkitVersion>& version) {
  return version && version->major < 100 && version->minor < 100;
}

// One that merely lies on the disk, or beside others in the loader's cache, harms nobody.
Libraries toolkits_in_use(Arena& arena, const Installation& installation) {
  Libraries in_use;
  for (const ToolkitLibrary& runtime : installation.runtimes) {
    if (is_release(runtime.version) && runtime.source <= ToolkitSource::kNvcc)
      in_use.push(arena, runtime);
  }
  return in_use;
}

std::string_view describe(Arena& arena, const ToolkitLibrary& library) {
  return arena.concat({library.path, " is of CUDA ", toolkit_version_text(arena, library.version),
                       "; it is ", phrase_for(library.source)});
}

bool differ(const ToolkitLibrary& left, const ToolkitLibrary& right) {
  if (!left.version || !right.version) return false;
  const bool have_minors = left.version->minor && right.version->minor;
  return have_minors ? left.version != right.version : left.version->major != right.version->major;
}

// A runtime that this very process has loaded is its own trouble, not only other programs'.
void describe_unfit(Diagnosis& diagnosis, const ToolkitLibrary& runtime, Draft& draft) {
  draft.evidence({describe(diagnosis.arena, runtime)}).explains_nothing();
  if (runtime.source == ToolkitSource::kAlreadyLoaded) draft.severity(Severity::kError);
}

void check_against_driver(Diagnosis& diagnosis, const Libraries& in_use, int32_t driver) {
  const std::string_view supported = cuda_version_text(diagnosis.arena, driver);
  const auto* runtime = in_use.find(
      [driver](const ToolkitLibrary& each) { return each.version->major > cuda_major(driver); });
  if (runtime != nullptr) {
    const int32_t major = runtime->version->major;
    Draft draft = diagnosis.add(
        "toolkit.too-new-for-driver",
        {"Programs of CUDA ", major, " cannot start on this driver, which supports ", supported});
    describe_unfit(diagnosis, *runtime, draft);
    if (const auto branch = branch_for_cuda_version(make_cuda_version(major))) {
      draft.fix({"Upgrade the driver to R", *branch, " or later, or install the packages for CUDA ",
                 cuda_major(driver), '.'});
    }
    return;
  }
  runtime = in_use.find([driver](const ToolkitLibrary& each) {
    return make_cuda_version(each.version->major, each.version->minor.value_or(0)) > driver;
  });
  if (runtime == nullptr) return;
  diagnosis
      .add("toolkit.ptx-too-new",
           {"PTX of CUDA ", toolkit_version_text(diagnosis.arena, runtime->version),
            " does not load on this driver, which supports ", supported, "; machine code does"})
      .evidence({describe(diagnosis.arena, *runtime)});
}

void check_against_gpu(Diagnosis& diagnosis, const Libraries& in_use, size_t device) {
  const std::optional<Capability> capability = diagnosis.digest.devices[device].capability;
  const auto range = capability ? toolkits_for(*capability) : std::nullopt;
  if (!range || !range->last) return;
  const int32_t last = cuda_major(*range->last);
  const auto* runtime =
      in_use.find([last](const ToolkitLibrary& each) { return each.version->major > last; });
  if (runtime == nullptr) return;
  Draft draft = diagnosis.add("toolkit.too-new-for-gpu",
                              {"CUDA ", runtime->version->major, " has no code for capability ",
                               capability->major, '.', capability->minor},
                              device);
  describe_unfit(diagnosis, *runtime, draft);
  draft.fix({"Install the packages for CUDA ", last, '.'});
}

bool is_for_building(const ToolkitLibrary& library) {
  return library.source >= ToolkitSource::kCudaHome;
}

// Reports the first two that differ, among those that `matters` picks.
bool report_pair(Diagnosis& diagnosis, FindingId id, const Libraries& libraries,
                 Callback<bool(const ToolkitLibrary&, const ToolkitLibrary&)> matters) {
  for (const ToolkitLibrary& left : libraries) {
    const auto* right = libraries.find(
        [&](const ToolkitLibrary& each) { return differ(left, each) && matters(left, each); });
    if (right == nullptr) continue;
    diagnosis.add(id)
        .evidence({describe(diagnosis.arena, left)})
        .evidence({describe(diagnosis.arena, *right)});
    return true;
  }
  return false;
}

// Other libraries, such as cuFFT, have version numbers of their own.
bool is_numbered_as_toolkit(const ToolkitLibrary& library) {
  const std::string_view name = base_name(library.path);
  return starts_with(name, "libcudart.") || starts_with(name, "libnvrtc.") ||
         starts_with(name, "libnvJitLink.");
}

bool check_shadowing(Diagnosis& diagnosis) {
  for (const auto& [own, replacement] : diagnosis.installation().shadowed) {
    if (!differ(own, replacement) || std::is_gt(*replacement.version <=> *own.version)) continue;
    diagnosis.add("toolkit.shadowed")
        .evidence({describe(diagnosis.arena, own)})
        .evidence({"the loader takes ", replacement.path, ", of CUDA ",
                   toolkit_version_text(diagnosis.arena, replacement.version)});
    return true;
  }
  return false;
}

void check_mixing(Diagnosis& diagnosis, const Libraries& in_use) {
  const auto loaded_together = [](const ToolkitLibrary& left, const ToolkitLibrary& right) {
    return left.root != right.root && is_numbered_as_toolkit(left) && is_numbered_as_toolkit(right);
  };
  const auto build_together = [](const ToolkitLibrary& left, const ToolkitLibrary& right) {
    return is_for_building(left) && is_for_building(right) && left.source != right.source;
  };
  if (check_shadowing(diagnosis) ||
      report_pair(diagnosis, "toolkit.mixed", diagnosis.installation().loaded, loaded_together) ||
      report_pair(diagnosis, "toolkit.mixed", in_use, build_together)) {
    return;
  }
  report_pair(diagnosis, "toolkit.several", in_use,
              [](const ToolkitLibrary&, const ToolkitLibrary&) { return true; });
}

}  // namespace

void diagnose_toolkits(Diagnosis& diagnosis) {
  if (diagnosis.failed_start() != nullptr) return;  // the driver's version may not be the real one
  const Libraries in_use = toolkits_in_use(diagnosis.arena, diagnosis.installation());
  if (const auto driver = diagnosis.facts().cuda_driver_version) {
    check_against_driver(diagnosis, in_use, *driver);
  }
  for (size_t device = 0; device < diagnosis.digest.devices.size(); ++device) {
    check_against_gpu(diagnosis, in_use, device);
  }
  check_mixing(diagnosis, in_use);
}

}  // namespace cudaprobe
