// The launched process, and the signals that are handed on to it.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <optional>
#include <span>
#include <string_view>

#include "lib/os/files.h"

namespace cudaprobe {

class Program {
 public:
  // If it cannot be executed, the status is CUDAPROBE_ERROR_NOT_FOUND and the code is exec's errno.
  // A null pointer must follow `arguments`. It is looked for on the PATH that is among `variables`.
  Status start(Arena& arena, std::span<char* const> arguments,
               std::span<const std::string_view> variables);

  pid_t pid() const { return pid_; }

  // Readable when pass_signal() has something to do.
  int signals() const { return signals_.get(); }

  // Waits for a signal to the launcher and hands it on. Gives the program's wait status once it
  // has ended.
  std::optional<int> pass_signal();

  // Once the program has ended, so that a long report can be interrupted.
  void stop_passing_signals();

 private:
  pid_t pid_ = 0;
  sigset_t inherited_mask_{};
  Descriptor signals_;
};

}  // namespace cudaprobe
