#include "lib/model/binary/inspection.h"

#include "lib/base/strings.h"

namespace cudaprobe {

bool Binary::brings_in(const Binary& library) const {
  return needs.find([&](const Need& need) { return need.file_number == library.file_number; });
}

List<std::string_view> Binary::link_flags(Arena& arena) const {
  List<std::string_view> flags;
  for (const LinkNeed& need : link_needs) {
    flags.push(arena, arena.concat({"-l", need.link_name}));
  }
  return flags;
}

bool Inspection::has_only_known_libraries() const {
  const auto is_unknown = [](const LinkNeed& need) { return need.library() == nullptr; };
  return !binaries.find([&](const Binary& binary) { return binary.link_needs.find(is_unknown); });
}

bool Inspection::has_kernels() const {
  return binaries.find([](const Binary& binary) { return !binary.code.modules.empty(); });
}

bool Inspection::is_needed(const Binary& library) const {
  return binaries.find([&](const Binary& each) { return each.brings_in(library); });
}

bool Inspection::may_be_plugin(const Binary& binary) const {
  return binary.role == BinaryRole::kFoundInFolder && binary.kind == BinaryKind::kSharedObject &&
         !is_needed(binary);
}

Fit Inspection::fit(const Binary& binary, const Device& device) const {
  return device.capability ? fit_of(binary.code, *device.capability, loader) : Fit();
}

bool Inspection::has_code_for(const Device& device) const {
  return binaries.find([&](const Binary& binary) { return fit(binary, device).runs() > 0; });
}

}  // namespace cudaprobe
