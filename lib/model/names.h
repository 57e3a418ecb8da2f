// The public sets of constants, and their names in text and JSON.
#pragma once

#include <cstdint>
#include <string_view>

#include "cudaprobe.h"

namespace cudaprobe {

enum class Verdict : int32_t {
  kUnknown = CUDAPROBE_VERDICT_UNKNOWN,
  kUsable = CUDAPROBE_VERDICT_USABLE,
  kDegraded = CUDAPROBE_VERDICT_DEGRADED,
  kBusy = CUDAPROBE_VERDICT_BUSY,
  kUnusable = CUDAPROBE_VERDICT_UNUSABLE,
};

enum class Outcome : int32_t {
  kSkipped = CUDAPROBE_OUTCOME_SKIPPED,
  kPassed = CUDAPROBE_OUTCOME_PASSED,
  kFailed = CUDAPROBE_OUTCOME_FAILED,
  kTimedOut = CUDAPROBE_OUTCOME_TIMED_OUT,
  kCrashed = CUDAPROBE_OUTCOME_CRASHED,
};

enum class Route : int32_t {
  kNone = 0,
  kCubin = CUDAPROBE_ROUTE_CUBIN,
  kPtx = CUDAPROBE_ROUTE_PTX,
  kRuntime = CUDAPROBE_ROUTE_RUNTIME,
  kNvrtc = CUDAPROBE_ROUTE_NVRTC,
};

// In the order in which they are tried.
inline constexpr Route kRoutes[] = {Route::kCubin, Route::kPtx, Route::kRuntime, Route::kNvrtc};

constexpr bool includes(cudaprobe_route routes, Route route) {
  return (routes & static_cast<cudaprobe_route>(route)) != 0;
}

enum class Library : int32_t {
  kNone = CUDAPROBE_LIBRARY_NONE,
  kDriver = CUDAPROBE_LIBRARY_DRIVER,
  kRuntime = CUDAPROBE_LIBRARY_RUNTIME,
  kNvml = CUDAPROBE_LIBRARY_NVML,
  kNvrtc = CUDAPROBE_LIBRARY_NVRTC,
  kCupti = CUDAPROBE_LIBRARY_CUPTI,
};

enum class Severity : int32_t {
  kInfo = CUDAPROBE_SEVERITY_INFO,
  kWarning = CUDAPROBE_SEVERITY_WARNING,
  kError = CUDAPROBE_SEVERITY_ERROR,
};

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

enum class Trial : int32_t {
  kNotTried = CUDAPROBE_TRIAL_NOT_TRIED,
  kPassed = CUDAPROBE_TRIAL_PASSED,
  kFailed = CUDAPROBE_TRIAL_FAILED,
};

// Each is a string literal; "none" values have the empty name.
std::string_view name_of(Verdict verdict);
std::string_view name_of(Outcome outcome);
std::string_view name_of(Route route);
std::string_view name_of(Library library);
std::string_view name_of(Severity severity);
std::string_view name_of(Action action);
std::string_view name_of(Trial trial);

}  // namespace cudaprobe
