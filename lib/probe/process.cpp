#include "lib/probe/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "lib/base/strings.h"
#include "lib/host/privilege.h"
#include "lib/probe/channel.h"
#include "lib/probe/image_copy.h"

namespace cudaprobe {
namespace {

constexpr int kWorkerImage = 4;
constexpr const char* kWorkerImagePath = "/proc/self/fd/4";
constexpr unsigned kMemfdExec = 0x10;  // MFD_EXEC, of Linux 6.3
constexpr std::string_view kUseInstalledWorker =
    "; name the installed cudaprobe-worker in CUDAPROBE_WORKER";

// Moves a new descriptor clear of the numbers that the worker's are given, and of the standard
// streams, which a host may have closed and still write to.
Result<Descriptor> set_aside(Descriptor descriptor) {
  if (descriptor.get() > kWorkerImage) return descriptor;
  Descriptor moved(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, kWorkerImage + 1));
  // EINVAL means that the limit on descriptors is below the number that we asked for.
  if (!moved.is_open()) return system_error(errno == EINVAL ? EMFILE : errno, {"fcntl"});
  return moved;
}

struct Ends {
  Descriptor host;
  Descriptor worker;
};

Result<Ends> connect_ends(int socket_type) {
  std::array<int, 2> numbers{};
  if (socketpair(AF_UNIX, socket_type | SOCK_CLOEXEC, 0, numbers.data()) != 0) {
    return system_error(errno, {"socketpair"});
  }
  Ends ends{Descriptor(numbers[0]), Descriptor(numbers[1])};
  TRY_LET(host, set_aside(std::move(ends.host)));
  TRY_LET(worker, set_aside(std::move(ends.worker)));
  return Ends{std::move(host), std::move(worker)};
}

Result<Descriptor> write_to_memory_file(std::string_view image) {
  // Writing past this limit would kill the host with SIGXFSZ.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < image.size()) {
    return system_error(EFBIG,
                        {"the file size limit (ulimit -f) is below its ", image.size(), " bytes"});
  }
  constexpr unsigned kFlags = MFD_CLOEXEC | MFD_ALLOW_SEALING;
  int number = memfd_create("cudaprobe-worker", kFlags | kMemfdExec);
  if (number < 0 && errno == EINVAL) number = memfd_create("cudaprobe-worker", kFlags);
  if (number < 0) return system_error(errno, {"executing from memory is refused (memfd_create)"});
  TRY_LET(file, set_aside(Descriptor(number)));
  TRY(copy_image(image, file.get()));
  fcntl(file.get(), F_ADD_SEALS, F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE);
  return std::move(file);
}

List<const char*> changed_environment(Arena& arena, std::span<const VariableChange> changes) {
  const auto is_changed = [](std::span<const VariableChange> by, std::string_view name) {
    return std::any_of(by.begin(), by.end(),
                       [name](const VariableChange& change) { return change.name == name; });
  };
  List<const char*> entries;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    std::string_view text = *entry;
    const std::string_view name = next_field(text, '=');
    // The loader would not guard a worker whose host has made its privileges its own with setuid().
    if (is_heeded(name) && !is_changed(changes, name)) entries.push(arena, *entry);
  }
  for (size_t i = 0; i < changes.size(); ++i) {
    const auto& [name, value] = changes[i];
    if (value && !is_changed(changes.subspan(i + 1), name)) {
      entries.push(arena, arena.concat({name, '=', *value}).data());
    }
  }
  entries.push(arena, nullptr);
  return entries;
}

struct Redirection {
  int from;  // negative for none
  int to;
};

// Returns 0 or an errno. The worker gets none of the host's signal state, and its own process
// group, so that a Ctrl-C which the host handles does not look like a crash.
int spawn(pid_t& pid, const char* path, std::span<const Redirection> redirections,
          const List<const char*>& environment) {
  sigset_t none;
  sigset_t all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t actions;
  int code = posix_spawn_file_actions_init(&actions);
  for (const auto& [from, to] : redirections) {
    if (code == 0 && from >= 0) code = posix_spawn_file_actions_adddup2(&actions, from, to);
  }
  std::array<const char*, 2> arguments = {"cudaprobe-worker", nullptr};
  if (code == 0) {
    code = posix_spawn(&pid, path, &actions, &attributes, const_cast<char**>(arguments.data()),
                       const_cast<char**>(environment.begin()));
  }
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return code;
}

// ENOENT has three causes, which need different cures.
Error explain_spawn_failure(Arena& arena, const WorkerProgram& program, int code) {
  const bool is_embedded = program.path.empty();
  const std::string_view name = is_embedded ? "the embedded worker" : program.path;
  if (code == ENOENT && is_embedded && !file_status(arena, "/proc/self/fd")) {
    return system_error(code, {"/proc is not mounted"});
  }
  if (code == ENOENT && (is_embedded || file_status(arena, program.path))) {
    return system_error(code, {"the ELF interpreter (glibc's loader) of ", name, " is missing"});
  }
  return system_error(code, {"cannot execute ", name});
}

}  // namespace

Error worker_start_error(Pieces reason) {
  return make_error(CUDAPROBE_ERROR_WORKER, {"the worker could not start: ",
                                             make_error(CUDAPROBE_ERROR_WORKER, reason).message});
}

Result<WorkerProcess> WorkerProcess::start(Arena& arena, const WorkerProgram& program,
                                           std::span<const VariableChange> changes) {
  const bool is_embedded = program.path.empty();
  const auto refused = [](const Error& cause, bool suggest_installed) {
    if (cause.code == ENOMEM) return out_of_memory();
    Error error = worker_start_error({cause.message, suggest_installed ? kUseInstalledWorker : ""});
    error.code = cause.code;
    return error;
  };

  auto channel = connect_ends(SOCK_SEQPACKET);
  if (!channel) return refused(channel.error(), false);
  // The worker's standard streams. The driver prints, and a full buffer must not block it.
  auto streams = connect_ends(SOCK_STREAM | SOCK_NONBLOCK);
  if (!streams) return refused(streams.error(), false);
  const auto image = is_embedded ? write_to_memory_file(program.image) : Descriptor();
  if (!image) return refused(image.error(), true);

  const int stream = streams->worker.get();
  const std::array<Redirection, 5> redirections = {{{stream, STDIN_FILENO},
                                                    {stream, STDOUT_FILENO},
                                                    {stream, STDERR_FILENO},
                                                    {channel->worker.get(), kWorkerSocket},
                                                    {image->get(), kWorkerImage}}};
  const char* path = is_embedded ? kWorkerImagePath : arena.c_string(program.path);
  const List<const char*> environment = changed_environment(arena, changes);
  TRY(arena.status());
  pid_t pid = 0;
  if (const int code = spawn(pid, path, redirections, environment); code != 0) {
    return refused(explain_spawn_failure(arena, program, code), is_embedded && code != EAGAIN);
  }
  return WorkerProcess(pid, std::move(channel->host), std::move(streams->host));
}

std::string_view WorkerProcess::output(Arena& arena) const {
  std::array<char, 300> start{};
  const ssize_t size = read(output_.get(), start.data(), start.size());
  return arena.copy(trim({start.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))}));
}

void WorkerProcess::hang_up() const {
  // Closing would not do: a process that the host forked may hold the socket too.
  shutdown(socket(), SHUT_RDWR);
}

void WorkerProcess::reap(Instant limit) const {
  // Anything but 0 means that it is gone: the host may have reaped it, or ignore SIGCHLD.
  const auto is_gone_by = [this](Instant until) {
    constexpr timespec kPause = {0, 100'000};
    while (waitpid(pid_, nullptr, WNOHANG) == 0) {
      if (now() >= until) return false;
      nanosleep(&kPause, nullptr);
    }
    return true;
  };
  if (is_gone_by(limit)) return;
  // Its child is stuck in the kernel. The supervisor runs no driver code, so it dies as soon as
  // it gets a processor. On an overloaded machine that takes seconds, and a zombie would stay.
  kill(-pid_, SIGKILL);
  is_gone_by(now() + std::chrono::seconds(10));
}

}  // namespace cudaprobe
