// What can be said from the checks alone. Every failure that no rule explains yields a finding.
#pragma once

#include "lib/diagnosis/diagnosis.h"

namespace cudaprobe {

List<Finding> findings_from_checks(const Diagnosis& diagnosis);

// Whether it says only that something failed, and leaves open why.
bool is_unsettled(const Finding& finding);

// Whether a read timed out by its own fault, and not because the steps before it took the time.
bool is_stuck_read(const Check& read);

// "driver-init: cuInit returned 100 (CUDA_ERROR_NO_DEVICE)"
std::string_view failure_text(Arena& arena, const Check& check);

}  // namespace cudaprobe
