#include "lib/jit/code_target.h"

#include <tuple>

#include "lib/base/strings.h"

namespace cudaprobe {

Result<CodeTarget> parse_target(std::string_view text) {
  CodeTarget target{.is_ptx = starts_with(text, "compute_")};
  std::string_view number = text;
  if (target.is_ptx || starts_with(text, "sm_")) next_field(number, '_');
  if (number.ends_with('a')) target.variant = Variant::kExact;
  if (number.ends_with('f')) target.variant = Variant::kFamily;
  if (target.variant != Variant::kPlain) number.remove_suffix(1);
  // The last digit is the minor number.
  std::string_view leading = take(number, number.size() - 1);
  const auto minor = parse_integer<uint8_t>(drop(number, leading.size()));
  if (leading.ends_with('.')) leading.remove_suffix(1);
  const auto major = parse_integer<uint8_t>(leading);
  // The suffixes came with sm_90a and sm_100f.
  const int first_major = target.variant == Variant::kPlain   ? 1
                          : target.variant == Variant::kExact ? 9
                                                              : 10;
  if (!major || !minor || *major < first_major) {
    return invalid_argument({'"', text, "\" is not an architecture such as sm_90 or compute_80"});
  }
  target.capability = {*major, *minor};
  return target;
}

std::string_view target_text(Arena& arena, const CodeTarget& target) {
  return image_name(arena, target.image());
}

std::optional<CodeTarget> best_target(std::span<const CodeTarget> targets,
                                      std::optional<Capability> gpu) {
  const auto rank = [](const CodeTarget& target) {
    return std::tuple(!target.is_ptx, target.capability, target.variant != Variant::kPlain);
  };
  std::optional<CodeTarget> best;
  for (const CodeTarget& target : targets) {
    if (!gpu && target.capability != targets.front().capability) return std::nullopt;
    if (gpu && !target.image().suits(*gpu)) continue;
    if (!best || rank(target) > rank(*best)) best = target;
  }
  return best;
}

}  // namespace cudaprobe
