#include "tools/cli/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "tools/cli/printable.h"

namespace cudaprobe::cli {
namespace {

// These three return false with errno set.

bool write_parts(int descriptor, Parts content) {
  for (std::string_view rest : content) {
    while (!rest.empty()) {
      const ssize_t size = TEMP_FAILURE_RETRY(write(descriptor, rest.data(), rest.size()));
      if (size < 0) return false;
      rest.remove_prefix(static_cast<size_t>(size));
    }
  }
  return true;
}

bool replace_file(const char* path, mode_t mode, Content content) {
  // Its name keeps tools that watch the folder for "*.json" or "*.prom" off the unfinished file,
  // and fits however long the final one is.
  const auto folder_size = static_cast<int>(std::string_view(path).rfind('/') + 1);
  std::array<char, PATH_MAX + 32> temporary{};
  snprintf(temporary.data(), temporary.size(), "%.*s.cudaprobe-XXXXXX", folder_size, path);
  const int file = mkstemp(temporary.data());
  if (file < 0) return false;
  const bool replaced = fchmod(file, mode) == 0 && content(file) && fsync(file) == 0 &&
                        rename(temporary.data(), path) == 0;
  const int cause = errno;
  close(file);
  if (!replaced) unlink(temporary.data());
  errno = cause;
  return replaced;
}

bool write_file(const char* path, Content content) {
  struct stat existing {};
  if (stat(path, &existing) != 0) {
    const mode_t mask = umask(0);
    umask(mask);
    return errno == ENOENT && replace_file(path, 0666 & ~mask, content);
  }
  // As with /dev/stdout: replacing the file would cut off whoever else writes to it.
  if (struct stat own{}; fstat(STDOUT_FILENO, &own) == 0 && own.st_dev == existing.st_dev &&
                         own.st_ino == existing.st_ino) {
    return content(STDOUT_FILENO);
  }
  if (!S_ISREG(existing.st_mode)) {
    const int device = open(path, O_WRONLY | O_CLOEXEC);
    return device >= 0 && content(device) && close(device) == 0;
  }
  std::array<char, PATH_MAX> target{};  // a symbolic link stays one
  return realpath(path, target.data()) != nullptr &&
         replace_file(target.data(), existing.st_mode & 0777, content);
}

}  // namespace

void survive_failed_writes() {
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

void complain(Parts message) {
  survive_failed_writes();
  fputs("cudaprobe: ", stderr);
  for (const std::string_view part : message) put_printable(part, stderr);
  fputc('\n', stderr);
}

bool write_output(const char* path, Parts content) {
  return stream_output(
      path, content_from([content](int descriptor) { return write_parts(descriptor, content); }));
}

bool stream_output(const char* path, Content content) {
  survive_failed_writes();
  const bool is_standard = path == nullptr || strcmp(path, "-") == 0;
  if (is_standard ? content(STDOUT_FILENO) : write_file(path, content)) return true;
  complain({"cannot write ", is_standard ? "the output" : path, ": ", strerror(errno)});
  return false;
}

}  // namespace cudaprobe::cli
