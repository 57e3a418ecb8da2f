#include "tools/launcher/profile/destination.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

#include "lib/base/strings.h"
#include "tools/cli/output.h"

namespace cudaprobe {
namespace {

// Takes what follows a percent sign from the front of `rest`.
Result<std::string_view> expand_code(Arena& arena, std::string_view& rest, uint32_t process) {
  const std::string_view code = take(rest, 1);
  rest = drop(rest, 1);
  if (code == "%") return code;
  if (code == "p") return arena.concat({process});
  if (code == "h") {
    std::array<char, HOST_NAME_MAX + 1> host{};
    gethostname(host.data(), host.size() - 1);
    return arena.copy(host.data());
  }
  if (code != "q" || !starts_with(rest, "{") || !contains(rest, "}")) {
    return invalid_argument(
        {"a file's name may have %p, %q{VARIABLE}, %h and %%, but not %", code});
  }
  const std::string_view name = drop(next_field(rest, '}'), 1);
  const char* value = getenv(arena.c_string(name));
  if (value == nullptr)
    return invalid_argument({"%q{", name, "} names a variable that is not set"});
  return std::string_view(value);
}

}  // namespace

Result<std::string_view> expand_path(Arena& arena, std::string_view pattern, uint32_t process) {
  if (pattern == "%1") return std::string_view("-");
  if (pattern == "%2") return std::string_view("");
  Text expanded;
  while (contains(pattern, "%")) {
    const std::string_view literal = next_field(pattern, '%');
    TRY_LET(value, expand_code(arena, pattern, process));
    expanded.append({literal, value});
  }
  expanded.append({pattern});
  const std::string_view path = expanded.copy_to(arena);
  TRY(arena.status());
  return path;
}

Status check_destination(Arena& arena, std::string_view pattern) {
  TRY_LET(path, expand_path(arena, pattern, 0));
  if (path.empty() || path == "-") return {};
  const Result<FileStatus> existing = file_status(arena, path);
  if (existing && existing->is_folder()) return system_error(EISDIR, {"cannot write ", path});
  const bool is_device = existing && !existing->is_regular();
  const std::string_view needed = is_device ? path : folder_name(cli::follow_links(arena, path));
  const bool is_open_already = starts_with(path, "/dev/") && existing;
  if (is_open_already || access(arena.c_string(needed), W_OK) == 0) return {};
  return system_error(errno, {"cannot write ", pattern});
}

bool write_destination(std::string_view path, Callback<void(Output&)> write) {
  const auto write_to = [&](int descriptor) {
    Output out(descriptor);
    write(out);
    return out.finish();
  };
  if (!path.empty()) return cli::stream_output(path.data(), write_to);
  cli::survive_failed_writes();
  return static_cast<bool>(write_to(STDERR_FILENO));
}

}  // namespace cudaprobe
