#include "lib/host/machine/origin.h"

#include <sys/utsname.h>

#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

std::string_view host_name(const Host& host) {
  const std::string_view name = host.text({"/proc/sys/kernel/hostname"});
  if (!name.empty()) return name;
  if (!host.root.empty()) return host.text({"/etc/hostname"});
  utsname system{};
  return uname(&system) == 0 ? host.arena.copy(system.nodename) : "";
}

// Not getpwuid, which may load libraries and use the network.
std::string_view user_name(const Host& host) {
  for (const char* variable : {"USER", "LOGNAME"}) {
    const std::string_view name = host.process.heeded_value(variable).value_or("");
    if (!name.empty()) return name;
  }
  for (std::string_view lines = host.text({"/etc/passwd"}); !lines.empty();) {
    std::string_view line = next_field(lines, '\n');
    const std::string_view name = next_field(line, ':');
    next_field(line, ':');
    if (parse_integer<uint32_t>(next_field(line, ':')) == host.process.user) return name;
  }
  return "";
}

}  // namespace

Origin read_origin(const Host& host) {
  return {.host_name = host_name(host),
          .user_name = user_name(host),
          .home = host.process.heeded_value("HOME").value_or("")};
}

}  // namespace cudaprobe
