#include "lib/host/machine/origin.h"

#include <sys/utsname.h>

#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

// Not getpwuid, which may load libraries and use the network.
std::string_view user_name_in_passwd(const Host& host) {
  for (std::string_view lines = host.text({"/etc/passwd"}); !lines.empty();) {
    std::string_view line = next_field(lines, '\n');
    const std::string_view name = next_field(line, ':');
    next_field(line, ':');
    if (parse_integer<uint32_t>(next_field(line, ':')) == host.process.user) return name;
  }
  return "";
}

}  // namespace

Origin origin_without_files(Arena& arena, const ProcessView& process) {
  const std::string_view user = process.heeded_value("USER").value_or("");
  utsname system{};
  return {.host_name = uname(&system) == 0 ? arena.copy(system.nodename) : "",
          .user_name = user.empty() ? process.heeded_value("LOGNAME").value_or("") : user,
          .home = process.heeded_value("HOME").value_or("")};
}

Origin read_origin(const Host& host) {
  Origin origin = origin_without_files(host.arena, host.process);
  if (!host.root.empty()) {
    origin.host_name = host.text({"/proc/sys/kernel/hostname"});
    if (origin.host_name.empty()) origin.host_name = host.text({"/etc/hostname"});
  }
  if (origin.user_name.empty()) origin.user_name = user_name_in_passwd(host);
  return origin;
}

}  // namespace cudaprobe
