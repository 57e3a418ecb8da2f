#include "lib/model/machine/machine.h"

#include "lib/base/paths.h"
#include "lib/base/strings.h"

namespace cudaprobe {

std::optional<uint32_t> Node::gpu_minor() const {
  if (number) return number->minor;
  return parse_integer<uint32_t>(drop(base_name(path), sizeof "nvidia" - 1));
}

}  // namespace cudaprobe
