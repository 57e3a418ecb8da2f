#include "tools/launcher/launcher.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <cerrno>

#include "lib/os/linux/signals.h"
#include "lib/os/memory_file.h"
#include "tools/cli/output.h"
#include "tools/launcher/program.h"

namespace cudaprobe {

// The library stays in this process's memory, and the program opens it through /proc. So there is
// nothing to install or to clean up, and a /tmp that forbids execution does not matter.
Result<MemoryLibrary> hold_library(Arena& arena, const char* name, std::string_view image) {
  Result<Descriptor> file = make_memory_library(name, image);
  if (!file)
    return reworded(file.error(), {"cannot hold the library ", name, ": ", file.error().message});
  TRY_LET(own_folder, real_path(arena, "/proc/self"));
  const std::string_view path = arena.concat({own_folder, "/fd/", file->get()});
  TRY(arena.status());
  return MemoryLibrary{std::move(*file), path};
}

Result<ProgramEnd> run_program(std::span<char* const> arguments,
                               std::span<const VariableChange> changes, Listener& listener,
                               Receive receive) {
  Arena arena;
  Program program;
  TRY(program.start(arena, arguments, changed_variables(arena, own_variables(arena), changes)));
  ProgramEnd end{.process = static_cast<uint32_t>(program.pid())};
  std::optional<int> wait_status;
  while (!wait_status) {
    // A failure to listen must not take the program down with it.
    if (end.listening) end.listening = listener.receive_until(program.signals(), receive);
    if (!end.listening) listener.hang_up();
    wait_status = program.pass_signal();
  }
  program.stop_passing_signals();
  if (WIFSIGNALED(*wait_status)) end.signal = WTERMSIG(*wait_status);
  if (WIFEXITED(*wait_status)) end.exit_status = WEXITSTATUS(*wait_status);
  TRY(listener.receive_rest(receive));
  return end;
}

int end_like_program(const ProgramEnd& end) {
  if (!end.signal) return end.exit_status.value_or(kExitLauncherFailed);
  prctl(PR_SET_DUMPABLE, 0);  // the launcher's core must not replace the program's
  raise_as_default(*end.signal);
  return 128 + *end.signal;  // a container's first process survives its own signals
}

int end_with_error(const Error& error) {
  cli::complain({error.message});
  if (error.status != CUDAPROBE_ERROR_NOT_FOUND) return kExitLauncherFailed;
  return error.code == ENOENT ? kExitNotFound : kExitCannotExecute;
}

}  // namespace cudaprobe
