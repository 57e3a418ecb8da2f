#pragma once

#include "lib/model/report.h"

namespace cudaprobe {

// The finding for a change that a search by trials found to make `failed` pass.
Finding finding_for_cure(Arena& arena, const Report& report, const Check& failed, const Fix& cure);

}  // namespace cudaprobe
