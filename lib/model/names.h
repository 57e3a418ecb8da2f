// The public sets of constants, and their names in text and JSON. "None" has the empty name.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "cudaprobe.h"
#include "lib/base/enum_names.h"

namespace cudaprobe {

enum class Verdict : int32_t {
  kUnknown = CUDAPROBE_VERDICT_UNKNOWN,
  kUsable = CUDAPROBE_VERDICT_USABLE,
  kDegraded = CUDAPROBE_VERDICT_DEGRADED,
  kBusy = CUDAPROBE_VERDICT_BUSY,
  kUnusable = CUDAPROBE_VERDICT_UNUSABLE,
};
ENUM_NAMES(Verdict, {kUnknown, "unknown"}, {kUsable, "usable"}, {kDegraded, "degraded"},
           {kBusy, "busy"}, {kUnusable, "unusable"})

enum class Outcome : int32_t {
  kSkipped = CUDAPROBE_OUTCOME_SKIPPED,
  kPassed = CUDAPROBE_OUTCOME_PASSED,
  kFailed = CUDAPROBE_OUTCOME_FAILED,
  kTimedOut = CUDAPROBE_OUTCOME_TIMED_OUT,
  kCrashed = CUDAPROBE_OUTCOME_CRASHED,
};
ENUM_NAMES(Outcome, {kSkipped, "skipped"}, {kPassed, "passed"}, {kFailed, "failed"},
           {kTimedOut, "timed-out"}, {kCrashed, "crashed"})

enum class Route : int32_t {
  kNone = 0,
  kCubin = CUDAPROBE_ROUTE_CUBIN,
  kPtx = CUDAPROBE_ROUTE_PTX,
  kRuntime = CUDAPROBE_ROUTE_RUNTIME,
  kNvrtc = CUDAPROBE_ROUTE_NVRTC,
};
ENUM_NAMES(Route, {kNone, ""}, {kCubin, "cubin"}, {kPtx, "ptx"}, {kRuntime, "runtime"},
           {kNvrtc, "nvrtc"})

// In the order in which they are tried.
inline constexpr Route kRoutes[] = {Route::kCubin, Route::kPtx, Route::kRuntime, Route::kNvrtc};

inline bool includes(std::span<const Route> routes, Route route) {
  return std::ranges::count(routes, route) != 0;
}

enum class ErrorKind : int32_t {
  kNone = CUDAPROBE_OK,
  kInvalidArgument = CUDAPROBE_ERROR_INVALID_ARGUMENT,
  kOutOfMemory = CUDAPROBE_ERROR_OUT_OF_MEMORY,
  kCancelled = CUDAPROBE_ERROR_CANCELLED,
  kWorker = CUDAPROBE_ERROR_WORKER,
  kSystem = CUDAPROBE_ERROR_SYSTEM,
  kUnavailable = CUDAPROBE_ERROR_UNAVAILABLE,
  kNotFound = CUDAPROBE_ERROR_NOT_FOUND,
  kNvidia = CUDAPROBE_ERROR_NVIDIA,
  kUnsupported = CUDAPROBE_ERROR_UNSUPPORTED,
  kBusy = CUDAPROBE_ERROR_BUSY,
};
ENUM_NAMES(ErrorKind, {kNone, ""}, {kInvalidArgument, "invalid-argument"},
           {kOutOfMemory, "out-of-memory"}, {kCancelled, "cancelled"}, {kWorker, "worker"},
           {kSystem, "system"}, {kUnavailable, "unavailable"}, {kNotFound, "not-found"},
           {kNvidia, "nvidia"}, {kUnsupported, "unsupported"}, {kBusy, "busy"})

enum class Library : int32_t {
  kNone = CUDAPROBE_LIBRARY_NONE,
  kDriver = CUDAPROBE_LIBRARY_DRIVER,
  kRuntime = CUDAPROBE_LIBRARY_RUNTIME,
  kNvml = CUDAPROBE_LIBRARY_NVML,
  kNvrtc = CUDAPROBE_LIBRARY_NVRTC,
  kCupti = CUDAPROBE_LIBRARY_CUPTI,
};
ENUM_NAMES(Library, {kNone, ""}, {kDriver, "driver"}, {kRuntime, "runtime"}, {kNvml, "nvml"},
           {kNvrtc, "nvrtc"}, {kCupti, "cupti"})

enum class Severity : int32_t {
  kInfo = CUDAPROBE_SEVERITY_INFO,
  kWarning = CUDAPROBE_SEVERITY_WARNING,
  kError = CUDAPROBE_SEVERITY_ERROR,
};
ENUM_NAMES(Severity, {kInfo, "info"}, {kWarning, "warning"}, {kError, "error"})

inline constexpr Severity kGravestFirst[] = {Severity::kError, Severity::kWarning, Severity::kInfo};

enum class Action : int32_t {
  kNone = CUDAPROBE_ACTION_NONE,
  kChangeEnvironment = CUDAPROBE_ACTION_CHANGE_ENVIRONMENT,
  kInstall = CUDAPROBE_ACTION_INSTALL,
  kReboot = CUDAPROBE_ACTION_REBOOT,
  kInspectHardware = CUDAPROBE_ACTION_INSPECT_HARDWARE,
  kRebuild = CUDAPROBE_ACTION_REBUILD,
  kWait = CUDAPROBE_ACTION_WAIT,
  kConfigureSystem = CUDAPROBE_ACTION_CONFIGURE_SYSTEM,
};
ENUM_NAMES(Action, {kNone, ""}, {kChangeEnvironment, "change-environment"}, {kInstall, "install"},
           {kReboot, "reboot"}, {kInspectHardware, "inspect-hardware"}, {kRebuild, "rebuild"},
           {kWait, "wait"}, {kConfigureSystem, "configure-system"})

enum class Trial : int32_t {
  kNotTried = CUDAPROBE_TRIAL_NOT_TRIED,
  kPassed = CUDAPROBE_TRIAL_PASSED,
  kFailed = CUDAPROBE_TRIAL_FAILED,
};
ENUM_NAMES(Trial, {kNotTried, "not-tried"}, {kPassed, "passed"}, {kFailed, "failed"})

// What a finding is about.
enum class Scope : int32_t {
  kMachine = CUDAPROBE_SCOPE_MACHINE,
  kGpu = CUDAPROBE_SCOPE_GPU,
  kProcess = CUDAPROBE_SCOPE_PROCESS,
  kPackage = CUDAPROBE_SCOPE_PACKAGE,
  kFile = CUDAPROBE_SCOPE_FILE,
};
ENUM_NAMES(Scope, {kMachine, "machine"}, {kGpu, "gpu"}, {kProcess, "process"},
           {kPackage, "package"}, {kFile, "file"})

enum class Depth : int32_t {
  kCompute = CUDAPROBE_DEPTH_COMPUTE,
  kPassive = CUDAPROBE_DEPTH_PASSIVE,
  kQuery = CUDAPROBE_DEPTH_QUERY,
  kFull = CUDAPROBE_DEPTH_FULL,
};
ENUM_NAMES(Depth, {kCompute, "compute"}, {kPassive, "passive"}, {kQuery, "query"}, {kFull, "full"})

enum class EditKind : int32_t {
  kSetVariable = CUDAPROBE_EDIT_SET_VARIABLE,
  kUnsetVariable = CUDAPROBE_EDIT_UNSET_VARIABLE,
  kSetLimit = CUDAPROBE_EDIT_SET_LIMIT,
};
ENUM_NAMES(EditKind, {kSetVariable, "set-variable"}, {kUnsetVariable, "unset-variable"},
           {kSetLimit, "set-limit"})

}  // namespace cudaprobe
