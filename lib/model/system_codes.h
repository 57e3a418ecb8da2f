// Signals and errno values, which go by name since a saved file moves between systems.
#pragma once

#include <cerrno>
#include <cstdint>

#include "lib/base/enum_names.h"

namespace cudaprobe {

// Numbered as on Linux.
enum class Signal : int32_t {
  kOther = -1,
  kNone = 0,
  kHangUp = 1,
  kInterrupt = 2,
  kQuit = 3,
  kIllegal = 4,
  kTrap = 5,
  kAbort = 6,
  kBus = 7,
  kArithmetic = 8,
  kKill = 9,
  kSegmentation = 11,
  kPipe = 13,
  kTerminate = 15,
  kCpuLimit = 24,
  kFileSizeLimit = 25,
  kBadCall = 31,
};
ENUM_NAMES(Signal, {kOther, "other"}, {kNone, ""}, {kHangUp, "SIGHUP"}, {kInterrupt, "SIGINT"},
           {kQuit, "SIGQUIT"}, {kIllegal, "SIGILL"}, {kTrap, "SIGTRAP"}, {kAbort, "SIGABRT"},
           {kBus, "SIGBUS"}, {kArithmetic, "SIGFPE"}, {kKill, "SIGKILL"},
           {kSegmentation, "SIGSEGV"}, {kPipe, "SIGPIPE"}, {kTerminate, "SIGTERM"},
           {kCpuLimit, "SIGXCPU"}, {kFileSizeLimit, "SIGXFSZ"}, {kBadCall, "SIGSYS"})

inline Signal signal_numbered(int32_t number) {
  return is_named(static_cast<Signal>(number)) ? static_cast<Signal>(number) : Signal::kOther;
}

// Numbered as on the system that we run on.
enum class Errno : int32_t {
  kOther = -1,
  kNone = 0,
  kNotPermitted = EPERM,
  kNoEntry = ENOENT,
  kInputOutput = EIO,
  kTryAgain = EAGAIN,
  kNoMemory = ENOMEM,
  kAccessDenied = EACCES,
  kNotFolder = ENOTDIR,
  kInvalid = EINVAL,
  kSystemFileLimit = ENFILE,
  kProcessFileLimit = EMFILE,
  kReadOnly = EROFS,
};
ENUM_NAMES(Errno, {kOther, "other"}, {kNone, ""}, {kNotPermitted, "EPERM"}, {kNoEntry, "ENOENT"},
           {kInputOutput, "EIO"}, {kTryAgain, "EAGAIN"}, {kNoMemory, "ENOMEM"},
           {kAccessDenied, "EACCES"}, {kNotFolder, "ENOTDIR"}, {kInvalid, "EINVAL"},
           {kSystemFileLimit, "ENFILE"}, {kProcessFileLimit, "EMFILE"}, {kReadOnly, "EROFS"})

inline Errno errno_numbered(int32_t number) {
  return is_named(static_cast<Errno>(number)) ? static_cast<Errno>(number) : Errno::kOther;
}

}  // namespace cudaprobe
