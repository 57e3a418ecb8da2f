#include "lib/base/enum_names.h"

namespace cudaprobe {

const EnumName* find_by_value(EnumNames names, int32_t value) {
  for (const EnumName& row : names) {
    if (row.value == value) return &row;
  }
  return nullptr;
}

const EnumName* find_by_name(EnumNames names, std::string_view name) {
  for (const EnumName& row : names) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

}  // namespace cudaprobe
