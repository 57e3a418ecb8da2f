#include "lib/host/program/privilege.h"

#include <cstdlib>

#include "lib/base/strings.h"
#include "lib/model/program/variables.h"

namespace cudaprobe {

bool is_heeded(std::string_view name) {
  if (!is_privileged() || name == kVisibleDevices || name == kDeviceOrder) return true;
  const VariableSpec* spec = find_variable_spec(name);
  // A core dump would be written where the invoking user stands.
  if (spec == nullptr || contains(name, "COREDUMP")) return false;
  return spec->form == Form::kChoice || spec->form == Form::kInteger ||
         spec->form == Form::kNumber || spec->form == Form::kMemoryLimits;
}

const char* heeded_value(const char* name) {
  return is_heeded(name) ? getenv(name) : nullptr;
}

}  // namespace cudaprobe
