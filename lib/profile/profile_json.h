// Profiles as JSON, which docs/profile.schema.json describes.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lib/profile/output.h"
#include "lib/profile/profile.h"

namespace cudaprobe {

// What only the launcher of a program knows.
struct Ending {
  std::optional<int> exit_status;
  std::optional<int> signal;
  std::span<const std::string_view> notes;
};

// With `traces`, each process lists the activities that its profile kept.
void write_profile_json(Output& out, Profiles profiles, const Ending& ending, bool traces);

}  // namespace cudaprobe
