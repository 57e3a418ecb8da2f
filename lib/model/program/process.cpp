#include "lib/model/program/process.h"

#include "lib/base/strings.h"

namespace cudaprobe {

std::optional<std::string_view> ProcessView::value(std::string_view name) const {
  for (const std::string_view entry : variables) {
    if (starts_with(entry, name) && starts_with(drop(entry, name.size()), "=")) {
      return drop(entry, name.size() + 1);
    }
  }
  return std::nullopt;
}

bool ProcessView::heeds(std::string_view name) const {
  if (!is_privileged || name == kVisibleDevices || name == kDeviceOrder) return true;
  const VariableSpec* spec = find_variable_spec(name);
  // A core dump would be written where the invoking user stands.
  if (spec == nullptr || contains(name, "COREDUMP")) return false;
  return spec->form == Form::kChoice || spec->form == Form::kInteger ||
         spec->form == Form::kNumber || spec->form == Form::kMemoryLimits;
}

bool ProcessView::is_switched_on(const Switch& names) const {
  return (value(names.name) ? value(names.name) : value(names.older_name)) == "1";
}

}  // namespace cudaprobe
