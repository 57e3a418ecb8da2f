// The stages of a probe, and how each one ended.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/list.h"
#include "lib/base/result.h"
#include "lib/model/fields.h"
#include "lib/model/names.h"
#include "lib/model/toolkit.h"

namespace cudaprobe {

enum class Stage : int32_t {
  kKernelList,  // the kernel driver's files in /proc
  kKernelState,
  kNvmlInit,
  kNvmlDevice,
  kNvmlState,
  kDriverLoad,
  kDriverInit,
  kDeviceQuery,
  kPeerAccess,
  kContext,
  kLibraryLoad,  // in a trial, of any library
  kCompile,      // by NVRTC, for a later step
  kVectorAdd,
  kMatrixMultiply,
  kProfile,  // has CUPTI record a kernel
  // The health check's own.
  kMemoryTest,
  kMemoryBandwidth,
  kPinnedToGpu,
  kPinnedToHost,
  kPageableToGpu,
  kPageableToHost,
  kPeerCopy,
  kFp32,
  kTensorCores,
  kCublas,
  kVitalsBefore,
  kVitalsAfter,
};

std::string_view name_of(Stage stage);

// A is m × k, and B is k × n.
struct MatrixSize {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
  WIRE_FIELDS(m, n, k)
};

struct Measurement {
  std::string_view name;  // includes the unit
  double value = 0;
  WIRE_FIELDS(name, value)
};

struct Check {
  Stage stage = Stage::kKernelList;
  Route route = Route::kNone;
  std::optional<size_t> device;  // an index into the report's devices
  Outcome outcome = Outcome::kSkipped;
  std::string_view detail;
  // What went wrong, if it failed. CUDAPROBE_OK then means that every call succeeded and the
  // result was wrong.
  cudaprobe_status status = CUDAPROBE_OK;
  Library library = Library::kNone;
  int32_t code = 0;
  int32_t signal = 0;     // that ended the worker, if it crashed
  int64_t silent_ns = 0;  // how long the worker had shown no progress, if it timed out
  int64_t duration_ns = 0;
  List<Measurement> measurements;
  List<NvrtcCopy> nvrtc;  // what a compile had to choose from
  WIRE_FIELDS(stage, route, device, outcome, detail, status, library, code, signal, silent_ns,
              duration_ns, measurements, nvrtc)

  bool passed() const { return outcome == Outcome::kPassed; }
  bool computed() const { return passed() && route != Route::kNone; }
  bool has_wrong_result() const { return outcome == Outcome::kFailed && status == CUDAPROBE_OK; }
  bool was_refused() const { return outcome == Outcome::kFailed && status != CUDAPROBE_OK; }
  // Its worker was ended by a signal from outside or by a limit, not by a fault of its own.
  bool was_killed() const;
  bool went_wrong() const { return !passed() && outcome != Outcome::kSkipped; }
  bool failed_like(const Check& other) const {
    return outcome == other.outcome && status == other.status && code == other.code;
  }
  bool cuda_returned(int32_t cuda_code) const {
    return (library == Library::kDriver || library == Library::kRuntime) && code == cuda_code;
  }

  std::optional<double> measurement(std::string_view name) const;

  // Sets the outcome from a status. What this build cannot do is a skip, not a failure.
  void record(Arena& arena, const Status& result);
};

// "vector-add (ptx)"
std::string_view check_label(Arena& arena, const Check& check);

}  // namespace cudaprobe
