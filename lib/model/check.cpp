#include "lib/model/check.h"

#include <algorithm>
#include <csignal>

namespace cudaprobe {

std::string_view name_of(Stage stage) {
  switch (stage) {
    case Stage::kKernelList: return "module-list";
    case Stage::kKernelState: return "module-state";
    case Stage::kNvmlInit: return "nvml-init";
    case Stage::kNvmlDevice: return "nvml-device";
    case Stage::kNvmlState: return "nvml-state";
    case Stage::kDriverLoad: return "driver-load";
    case Stage::kDriverInit: return "driver-init";
    case Stage::kDeviceQuery: return "device-query";
    case Stage::kPeerAccess: return "peer-access";
    case Stage::kContext: return "context";
    case Stage::kLibraryLoad: return "library-load";
    case Stage::kCompile: return "nvrtc-compile";
    case Stage::kVectorAdd: return "vector-add";
    case Stage::kMatrixMultiply: return "matrix-multiply";
    case Stage::kMemoryTest: return "memory-test";
    case Stage::kMemoryBandwidth: return "memory-bandwidth";
    case Stage::kPinnedToGpu: return "pinned-to-gpu";
    case Stage::kPinnedToHost: return "pinned-to-host";
    case Stage::kPageableToGpu: return "pageable-to-gpu";
    case Stage::kPageableToHost: return "pageable-to-host";
    case Stage::kPeerCopy: return "peer-copy";
    case Stage::kFp32: return "fp32";
    case Stage::kTensorCores: return "tensor-cores";
    case Stage::kCublas: return "cublas";
    case Stage::kVitalsBefore: return "vitals-before";
    case Stage::kVitalsAfter: return "vitals-after";
    case Stage::kProfile: return "cupti-record";
  }
  return "";
}

bool Check::was_killed() const {
  constexpr int32_t kFaultSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  return signal != 0 && std::ranges::count(kFaultSignals, signal) == 0;
}

std::optional<double> Check::measurement(std::string_view name) const {
  const Measurement* found =
      measurements.find([name](const Measurement& each) { return each.name == name; });
  if (found == nullptr) return std::nullopt;
  return found->value;
}

void Check::record(Arena& arena, const Status& result) {
  if (result) {
    outcome = Outcome::kPassed;
    return;
  }
  const Error& error = result.error();
  outcome = error.status == CUDAPROBE_ERROR_UNSUPPORTED ? Outcome::kSkipped : Outcome::kFailed;
  detail = arena.copy(error.message);
  status = error.status;
  library = static_cast<Library>(error.library);
  code = error.code;
}

std::string_view check_label(Arena& arena, const Check& check) {
  if (check.route == Route::kNone) return name_of(check.stage);
  return arena.concat({name_of(check.stage), " (", name_of(check.route), ")"});
}

}  // namespace cudaprobe
