#include "lib/model/libraries/installation.h"

#include "lib/base/paths.h"
#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

int32_t next_number(std::string_view& version) {
  return parse_integer<int32_t>(next_field(version, '.')).value_or(0);
}

}  // namespace

bool DriverCopy::in_compat_folder() const {
  // NGC images keep theirs one level down, in compat/lib.real.
  const std::string_view folder = folder_name(real_path);
  return contains(base_name(folder), "compat") || base_name(folder_name(folder)) == "compat";
}

std::string_view DriverCopy::defect_text(Arena& arena) const {
  if (kind == CopyKind::kForeign) return arena.concat({"built for ", processor});
  switch (defect) {
    case CopyDefect::kNone: break;
    case CopyDefect::kLeadsNowhere: return "leads to no file";
    case CopyDefect::kUnreadable: return "not readable by this user";
    case CopyDefect::kNotLibrary: return read_error.empty() ? "not a library" : read_error;
  }
  return "";
}

std::strong_ordering compare_driver_versions(std::string_view left, std::string_view right) {
  while (!left.empty() || !right.empty()) {
    const auto order = next_number(left) <=> next_number(right);
    if (std::is_neq(order)) return order;
  }
  return std::strong_ordering::equal;
}

int32_t driver_branch(std::string_view version) {
  return next_number(version);
}

}  // namespace cudaprobe
