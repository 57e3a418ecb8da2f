// The rules of `inspect`.
#pragma once

#include "lib/diagnosis/binary/finding_groups.h"
#include "lib/model/conclusion.h"

namespace cudaprobe {

// `of_machine` says why CUDA did not describe the GPUs, if it was asked.
List<Finding> findings_from_inspection(Arena& arena, const Digest& digest,
                                       const List<Finding>& of_machine);

// The files that decide the verdict. Left out, with a warning, is a build for one version of CUDA
// that cannot work beside one for another that can, and the libraries that only it needs.
List<const Binary*> without_spare_builds(Arena& arena, const Digest& digest, FindingGroups& groups);

// Whether the file would load, or link.
void add_load_findings(Arena& arena, const Inspection& inspection, const Binary& binary,
                       FindingGroups& groups);
// Whether its GPU code suits the driver and the GPUs.
void add_code_findings(Arena& arena, const Digest& digest, const Binary& binary,
                       FindingGroups& groups);

}  // namespace cudaprobe
