#include "lib/model/inspection.h"

#include "lib/base/strings.h"

namespace cudaprobe {

std::string_view name_of(BinaryKind kind) {
  switch (kind) {
    case BinaryKind::kUnreadable: return "unreadable";
    case BinaryKind::kExecutable: return "executable";
    case BinaryKind::kSharedObject: return "shared-object";
    case BinaryKind::kObject: return "object";
    case BinaryKind::kArchive: return "archive";
    case BinaryKind::kFatbin: return "fatbin";
  }
  return "";
}

std::string_view name_of(BinaryRole role) {
  switch (role) {
    case BinaryRole::kNamed: return "named";
    case BinaryRole::kFoundInFolder: return "in-folder";
    case BinaryRole::kDependency: return "dependency";
  }
  return "";
}

std::string_view name_of(NeedState state) {
  switch (state) {
    case NeedState::kFound: return "found";
    case NeedState::kMissing: return "missing";
    case NeedState::kBroken: return "broken";
    case NeedState::kStub: return "stub";
    case NeedState::kAmongFiles: return "among-files";
    case NeedState::kAssumed: return "assumed";
  }
  return "";
}

bool Binary::brings_in(const Binary& library) const {
  return needs.find([&](const Need& need) { return need.file_number == library.file_number; });
}

List<std::string_view> Binary::link_flags(Arena& arena) const {
  List<std::string_view> flags;
  for (const LinkNeed& need : link_needs) {
    flags.push(arena, arena.concat({"-l", need.library->link_name}));
  }
  return flags;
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
