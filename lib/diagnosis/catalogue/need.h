// The findings about what the caller said that it needs.
#pragma once

#include "lib/diagnosis/catalogue/finding_kind.h"

namespace cudaprobe::findings {

inline constexpr FindingKind kNeedFindings[] = {
    {"needs.gpu-count", Severity::kError, Verdict::kUnusable, Action::kConfigureSystem,
     "Fewer GPUs are visible than are needed.",
     "Ask for more GPUs for this job or container. If the machine should have them, look for Xid "
     "messages in the kernel log (dmesg)."},
    {"needs.capability", Severity::kError, Verdict::kUnusable, Action::kNone,
     "The GPU's compute capability is lower than is needed.", "Use a newer GPU."},
    {"needs.total-memory", Severity::kError, Verdict::kUnusable, Action::kNone,
     "The GPU has less memory in all than is needed.", "Use a larger GPU."},
    {"needs.free-memory", Severity::kError, Verdict::kBusy, Action::kWait,
     "The GPU has less free memory than is needed.",
     "Wait for the programs that hold its memory, or stop them; nvidia-smi lists them."},
};

}  // namespace cudaprobe::findings
