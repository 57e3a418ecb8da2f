// What a compilation is for.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lib/base/arena.h"
#include "lib/base/result.h"
#include "lib/model/binary/gpu_code.h"

namespace cudaprobe {

// "sm_90a" is a cubin, and "compute_80" is PTX.
struct CodeTarget {
  Capability capability;
  Variant variant = Variant::kPlain;
  bool is_ptx = false;
  bool operator==(const CodeTarget&) const = default;

  Image image() const {
    return {is_ptx ? ImageKind::kPtx : ImageKind::kCubin, capability, variant};
  }
};

// Also takes a bare capability, "90" or "9.0", as a cubin.
Result<CodeTarget> parse_target(std::string_view text);
std::string_view target_text(Arena& arena, const CodeTarget& target);

// As the driver would pick from a fat binary: any cubin before PTX, and the newest. Without a GPU,
// there is an answer only if all are for one capability.
std::optional<CodeTarget> best_target(std::span<const CodeTarget> targets,
                                      std::optional<Capability> gpu);

}  // namespace cudaprobe
