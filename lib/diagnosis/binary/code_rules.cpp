#include "lib/base/paths.h"
#include "lib/base/scratch_arena.h"
#include "lib/base/strings.h"
#include "lib/diagnosis/binary/rules.h"
#include "lib/diagnosis/catalogue/binary.h"
#include "lib/model/libraries/cuda_releases.h"

namespace cudaprobe {
namespace {

constexpr int32_t kFirstCudaWithZstd = 12040;

// Since CUDA 11, a runtime works with every driver of its major version.
int32_t oldest_driver_for(int32_t toolkit_version) {
  return cuda_major(toolkit_version) >= 11 ? make_cuda_version(cuda_major(toolkit_version))
                                           : toolkit_version;
}

// Of the toolkit that a soname such as libcudart.so.12 belongs to, or 0.
int32_t toolkit_of_soname(std::string_view soname) {
  const CudaLibrary* library = cuda_library_named(soname);
  const auto version = version_in_soname(soname);
  if (library == nullptr || library->origin != LibraryOrigin::kToolkitInStep || !version) return 0;
  return version->major > 99
             ? 0
             : make_cuda_version(version->major, std::min(version->minor.value_or(0), 9));
}

// "driver 580 or later (CUDA 13.0)"
std::string_view driver_text(Arena& arena, int32_t cuda_version) {
  const std::optional<int32_t> branch = branch_for_cuda_version(cuda_version);
  if (!branch) return "a driver as new as the toolkit that built it";
  return arena.concat(
      {"driver ", *branch, " or later (CUDA ", cuda_version_text(arena, cuda_version), ')'});
}

bool is_nvidias(const Binary& binary) {
  return cuda_library_named(binary.soname) != nullptr;
}

class CodeRules {
 public:
  CodeRules(Arena& arena, const Digest& digest, const Binary& binary, FindingGroups& groups)
      : arena_(arena),
        digest_(digest),
        loader_(digest.inspection.loader),
        binary_(binary),
        name_(base_name(binary.path)),
        groups_(groups) {}

  void apply() {
    check_runtime();
    for (size_t device = 0; device < digest_.devices.size(); ++device) {
      if (digest_.devices[device].capability) check_fit(device);
    }
  }

 private:
  using Group = FindingGroups::Group;

  void check_runtime() {
    const GpuCode& code = binary_.code;
    for (const Need& need : binary_.needs) {
      require_driver(oldest_driver_for(toolkit_of_soname(need.name)), {" needs ", need.name});
    }
    require_driver(oldest_driver_for(toolkit_of_soname(binary_.soname)), {" is ", binary_.soname});
    require_driver(oldest_driver_for(code.toolkit_version),
                   {" holds GPU code from CUDA ", cuda_major(code.toolkit_version)});
    if (code.uses_zstd && !is_too_new_) {
      require_driver(kFirstCudaWithZstd, {" holds GPU code that is compressed with zstd"});
    }
  }

  void require_driver(int32_t cuda_version, Pieces reason) {
    if (!loader_.cuda_version || cuda_version <= *loader_.cuda_version) return;
    is_too_new_ = true;
    const std::string_view wanted = cuda_version_text(scratch_, cuda_version);
    const std::string_view offered = cuda_version_text(scratch_, loader_.cuda_version);
    Group& group = groups_.open("binary.runtime-too-new", arena_.copy(wanted));
    if (group.is_new) {
      group.finding.summary = arena_.concat({name_, " needs a driver for CUDA ", wanted,
                                             ", but the driver supports only ", offered, '.'});
      group.finding.advice = arena_.concat({"Install ", driver_text(scratch_, cuda_version),
                                            ", or get a build for CUDA ", offered, '.'});
    }
    groups_.add_evidence(group, {binary_.path, scratch_.concat(reason)});
  }

  // Beside code that does run: a library that NVIDIA makes for newer GPUs, or in a package, a
  // plug-in that is smaller than that code or made for one kind of GPU.
  bool may_go_unused(Capability gpu) const {
    if (binary_.role == BinaryRole::kNamed) return false;
    const Inspection& inspection = digest_.inspection;
    if (!is_nvidias(binary_) && !inspection.may_be_plugin(binary_)) return false;
    // cuBLAS and its like serve every GPU of their toolkit. Others, such as cuFile, do not.
    const CudaLibrary* library = cuda_library_named(binary_.soname);
    const bool serves_all = library != nullptr && library->origin == LibraryOrigin::kToolkitInStep;
    if (serves_all && inspection.is_needed(binary_)) return false;
    const int64_t modules = fit_of(binary_.code, gpu, loader_).modules;
    return inspection.binaries.find([&](const Binary& other) {
      const int64_t runs = fit_of(other.code, gpu, loader_).runs();
      if (is_nvidias(binary_))
        return runs > 0 && (!is_nvidias(other) || other.role == BinaryRole::kFoundInFolder);
      return !is_nvidias(other) && runs > (binary_.code.is_specialised() ? 0 : modules);
    });
  }

  std::optional<FindingId> id_for(const Fit& fit, Capability gpu) const {
    if (fit.coverage() == Coverage::kUnknown) return std::nullopt;
    if (fit.coverage() == Coverage::kAll) {
      if (fit.jit == 0) return std::nullopt;
      return FindingId("binary.needs-jit");
    }
    if (fit.coverage() == Coverage::kSome) {
      if (fit.native == 0) return FindingId("binary.not-targeted");
      if (binary_.kind == BinaryKind::kExecutable) return FindingId("binary.kernels-missing");
      if (binary_.role == BinaryRole::kNamed) return FindingId("binary.partial-code");
      return std::nullopt;
    }
    if (fit.ptx_too_new > 0 && is_too_new_) return std::nullopt;  // one cause is enough
    if (may_go_unused(gpu)) return FindingId("binary.optional-part");
    if (fit.barred_by_variable > 0) return FindingId("binary.jit-variable");
    return fit.ptx_too_new > 0 ? FindingId("binary.ptx-too-new")
                               : FindingId("binary.no-kernel-image");
  }

  void check_fit(size_t device) {
    const Capability gpu = *digest_.devices[device].capability;
    const Fit fit = fit_of(binary_.code, gpu, loader_);
    const std::optional<FindingId> id = id_for(fit, gpu);
    if (!id) return;
    Group& group = groups_.open(*id, "", device);
    if (group.is_new) word(*id, fit, gpu, group.finding);
    List<std::string_view> forms = binary_.code.names(scratch_, ImageKind::kCubin);
    forms.push_all(scratch_, binary_.code.names(scratch_, ImageKind::kPtx));
    groups_.add_evidence(group, {binary_.path, " holds ", join(scratch_, forms, " ")});
  }

  void word(FindingId id, const Fit& fit, Capability gpu, Finding& finding) {
    const std::string_view target = architecture_option(scratch_, gpu);
    finding.advice = arena_.copy(rebuild_advice(gpu));
    if (id == "binary.needs-jit") {
      finding.summary = arena_.concat({name_, " runs on ", target,
                                       " once the driver has compiled its PTX, which takes ",
                                       driver_for_ptx(fit), '.'});
    } else if (id == "binary.ptx-too-new") {
      finding.summary =
          arena_.concat({name_, " has only PTX ", fit.ptx_version / 10, '.', fit.ptx_version % 10,
                         " for ", target, ", which a driver for CUDA ",
                         cuda_version_text(scratch_, loader_.cuda_version), " cannot compile."});
      finding.advice =
          arena_.concat({"Install ", driver_for_ptx(fit), ". Or else: ", finding.advice});
    } else if (id == "binary.jit-variable") {
      finding.summary = arena_.concat(
          {name_, loader_.jit_disabled
                      ? " needs the driver's PTX compiler, which a variable disables."
                      : " has no PTX, and a variable makes the driver ignore cubins."});
      const Switch& names = loader_.jit_disabled ? kDisablePtx : kForcePtx;
      finding.advice = arena_.concat({"unset ", names.name, ' ', names.older_name});
    } else if (id == "binary.optional-part") {
      finding.summary = arena_.concat({name_, " cannot run on ", target, ", but may go unused."});
      finding.advice = id.kind().fix;
    } else if (fit.runs() == 0) {
      finding.summary = arena_.concat({name_, " has no GPU code that runs on ", target, '.'});
    } else {
      finding.summary =
          arena_.concat({fit.runs(), " of the ", fit.modules, " modules of ", name_, " can run on ",
                         target, fit.native == 0 ? ", and only from PTX." : "."});
      if (id == "binary.partial-code") {
        finding.evidence.push(arena_, "that is usual in a library that picks its kernels by GPU");
        finding.advice =
            arena_.concat({"Nothing, unless a kernel image is missed. Then: ", finding.advice});
      }
    }
  }

  std::string_view driver_for_ptx(const Fit& fit) {
    return driver_text(scratch_, cuda_version_for_ptx(fit.ptx_version));
  }

  std::string_view rebuild_advice(Capability gpu) {
    const std::string_view target = architecture_option(scratch_, gpu);
    const std::optional<ToolkitRange> range = toolkits_for(gpu);
    std::string_view toolkit;
    if (range && range->last && binary_.code.toolkit_version > *range->last) {
      toolkit =
          scratch_.concat({" (CUDA ", cuda_version_text(scratch_, range->last), " or older)"});
    } else if (range && binary_.code.toolkit_version < range->first) {
      toolkit =
          scratch_.concat({" (CUDA ", cuda_version_text(scratch_, range->first), " or newer)"});
    }
    if (is_nvidias(binary_)) {
      return scratch_.concat({"Install a release of it that supports ", target, toolkit, '.'});
    }
    return scratch_.concat(
        {"Build it with -gencode arch=compute_", drop(target, 3), ",code=", target, toolkit});
  }

  Arena& arena_;
  ScratchArena scratch_{arena_};
  const Digest& digest_;
  const CodeLoader& loader_;
  const Binary& binary_;
  std::string_view name_;
  FindingGroups& groups_;
  bool is_too_new_ = false;  // for the driver as a whole
};

}  // namespace

void add_code_findings(Arena& arena, const Digest& digest, const Binary& binary,
                       FindingGroups& groups) {
  CodeRules(arena, digest, binary, groups).apply();
}

}  // namespace cudaprobe
