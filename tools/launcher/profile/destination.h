// Where a report or a timeline goes.
#pragma once

#include <cstdint>
#include <string_view>

#include "lib/base/callback.h"
#include "lib/profile/output.h"

namespace cudaprobe {

// nvprof's patterns: %p is `process`, %q{NAME} a variable, %h the host's name and %% a percent
// sign.
// "%1" alone gives "-", which is stdout, and "%2" the empty path, which is stderr.
Result<std::string_view> expand_path(Arena& arena, std::string_view pattern, uint32_t process);

// To ask before the program runs, so that a mistyped folder does not cost its profile.
Status check_destination(Arena& arena, std::string_view pattern);

// `path` is from expand_path. Says why, if it returns false.
bool write_destination(std::string_view path, Callback<void(Output&)> write);

}  // namespace cudaprobe
