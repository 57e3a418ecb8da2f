#pragma once

#include "lib/base/text.h"
#include "lib/saved/saved.h"

namespace cudaprobe {

Status write_saved(const Saved& saved, bool is_anonymous, Text& out);

}  // namespace cudaprobe
