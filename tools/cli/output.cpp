#include "tools/cli/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "lib/base/text.h"
#include "lib/os/files.h"

namespace cudaprobe::cli {
namespace {

Status status_of(int returned) {
  return returned < 0 ? system_error(errno, {"cannot write"}) : Status();
}

Status replace_file(const char* path, mode_t mode, WriteContent write_content) {
  // Its name keeps tools that watch the folder for "*.json" or "*.prom" off the unfinished file,
  // and fits however long the final one is.
  const auto folder_size = static_cast<int>(std::string_view(path).rfind('/') + 1);
  std::array<char, PATH_MAX + 32> temporary{};
  snprintf(temporary.data(), temporary.size(), "%.*s.cudaprobe-XXXXXX", folder_size, path);
  const Descriptor file(mkstemp(temporary.data()));
  TRY(status_of(file.get()));
  Status status = status_of(fchmod(file.get(), mode));
  if (status) status = write_content(file.get());
  if (status) status = status_of(fsync(file.get()));
  if (status) status = status_of(rename(temporary.data(), path));
  if (!status) unlink(temporary.data());
  return status;
}

bool is_standard_output(FileId file) {
  struct stat own {};
  return fstat(STDOUT_FILENO, &own) == 0 && file == FileId{own.st_dev, own.st_ino};
}

Status write_file(const char* path, WriteContent write_content) {
  Arena arena;
  const Result<FileStatus> existing = file_status(arena, path);
  TRY(arena.status());
  if (!existing) {
    if (existing.error().code != ENOENT) return existing.error();
    const mode_t mask = umask(0);
    umask(mask);
    const char* target = arena.c_string(follow_links(arena, path));
    TRY(arena.status());
    return replace_file(target, 0666 & ~mask, write_content);
  }
  // As with /dev/stdout: replacing the file would cut off whoever else writes to it.
  if (is_standard_output(existing->id)) return write_content(STDOUT_FILENO);
  if (!existing->is_regular()) {
    Descriptor device(open(path, O_WRONLY | O_CLOEXEC));
    TRY(status_of(device.get()));
    TRY(write_content(device.get()));
    return status_of(close(device.release()));
  }
  TRY_LET(target, real_path(arena, path));  // a symbolic link stays one
  TRY(arena.status());
  return replace_file(target.data(), existing->mode & 0777, write_content);
}

}  // namespace

void survive_failed_writes() {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

void complain(Parts message) {
  survive_failed_writes();
  Text line;
  line.append({"cudaprobe: "});
  for (const std::string_view part : message) line.append_printable({part});
  line.append({'\n'});
  ignore(write_all(STDERR_FILENO, line.status() ? line.view() : "cudaprobe: out of memory\n"));
}

std::string_view follow_links(Arena& arena, std::string_view path) {
  constexpr int kMostLinks = 40;  // as in the kernel
  for (int links = 0; links < kMostLinks; ++links) {
    const Result<std::string_view> target = link_target(arena, path);
    if (!target) break;
    path = absolute_path(arena, folder_name(path), *target);
  }
  return path;
}

bool write_output(const char* path, Parts content) {
  return stream_output(path, [content](int descriptor) -> Status {
    for (const std::string_view part : content) TRY(write_all(descriptor, part));
    return {};
  });
}

bool stream_output(const char* path, WriteContent write_content) {
  survive_failed_writes();
  const bool is_standard = path == nullptr || strcmp(path, "-") == 0;
  const Status status =
      is_standard ? write_content(STDOUT_FILENO) : write_file(path, write_content);
  if (status) return true;
  const Error& error = status.error();
  complain({"cannot write ", is_standard ? "the output" : path, ": ",
            error.status == CUDAPROBE_ERROR_SYSTEM ? strerror(error.code) : error.message});
  return false;
}

}  // namespace cudaprobe::cli
