// Text that may be too long to hold: a trace has a line for each launch.
#pragma once

#include "lib/base/text.h"
#include "lib/os/files.h"

namespace cudaprobe {

class Output : public Text {
 public:
  Output() = default;  // keeps all of it
  explicit Output(int descriptor) : descriptor_(descriptor) {}

  // For writers to call between items.
  void spill() {
    if (view().size() >= kSpillBytes) write_out();
  }

  // Writes the rest, and returns the first error.
  Status finish() {
    write_out();
    TRY(status());
    return written_;
  }

 private:
  static constexpr size_t kSpillBytes = size_t{64} << 10;

  void write_out() {
    if (descriptor_ < 0) return;
    if (written_) written_ = write_all(descriptor_, view());
    clear();
  }

  int descriptor_ = -1;
  Status written_;
};

}  // namespace cudaprobe
