#include "tools/launcher/program.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace cudaprobe {
namespace {

// All but those of job control, which must stop and continue the launcher as well.
sigset_t passed_signals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int kept : {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT}) sigdelset(&signals, kept);
  return signals;
}

// The terminal signals the whole foreground group, which includes the program unless it has made a
// group of its own, as timeout does. A hangup goes to the session's leader alone.
bool program_has_it_already(const signalfd_siginfo& info, pid_t program) {
  if (info.ssi_code != SI_KERNEL) return info.ssi_pid == static_cast<uint32_t>(program);
  if (getpgid(program) != getpgrp()) return false;
  return info.ssi_signo != SIGHUP || getsid(0) != getpid();
}

// By the kinds ITIMER_REAL, which alarm() uses, ITIMER_VIRTUAL and ITIMER_PROF.
using Timers = std::array<itimerval, 3>;

Timers exchange_timers(const Timers& wanted) {
  Timers previous{};
  for (const auto kind : {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF}) {
    setitimer(kind, &wanted[kind], &previous[kind]);
  }
  return previous;
}

}  // namespace

Status Program::start(Arena& arena, std::span<char* const> arguments,
                      std::span<const std::string_view> variables) {
  List<const char*> environment;
  for (const std::string_view entry : variables) environment.push(arena, arena.c_string(entry));
  environment.push(arena, nullptr);
  TRY(arena.status());

  const Timers inherited_timers = exchange_timers({});  // they survive exec, but not fork
  const sigset_t passed = passed_signals();
  sigprocmask(SIG_BLOCK, &passed, &inherited_mask_);
  const sighandler_t inherited_sigchld = signal(SIGCHLD, SIG_DFL);  // ignoring it loses the status
  signals_ = Descriptor(signalfd(-1, &passed, SFD_CLOEXEC));
  std::array<int, 2> ends{};
  if (!signals_.is_open() || pipe2(ends.data(), O_CLOEXEC) != 0) {
    return system_error(errno, {"cannot prepare to run ", arguments[0]});
  }
  const Descriptor failure(ends[0]);
  Descriptor failure_writer(ends[1]);

  pid_ = fork();
  if (pid_ < 0) return system_error(errno, {"cannot start ", arguments[0]});
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // the one signal that cannot be handed on
    signal(SIGCHLD, inherited_sigchld);
    sigprocmask(SIG_SETMASK, &inherited_mask_, nullptr);
    exchange_timers(inherited_timers);
    environ = const_cast<char**>(environment.begin());
    execvp(arguments[0], arguments.data());
    const int code = errno;
    ignore(write_all(failure_writer.get(), {reinterpret_cast<const char*>(&code), sizeof(code)}));
    _exit(1);
  }
  failure_writer = Descriptor();
  int code = 0;
  if (read(failure.get(), &code, sizeof(code)) <= 0) return {};
  waitpid(pid_, nullptr, 0);
  Error error = system_error(code, {"cannot run ", arguments[0]});
  error.status = CUDAPROBE_ERROR_NOT_FOUND;
  return error;
}

std::optional<int> Program::pass_signal() {
  signalfd_siginfo info{};
  if (read(signals_.get(), &info, sizeof(info)) != sizeof(info)) return std::nullopt;
  if (info.ssi_signo != SIGCHLD) {
    if (!program_has_it_already(info, pid_)) kill(pid_, static_cast<int>(info.ssi_signo));
    return std::nullopt;
  }
  int status = 0;
  if (waitpid(pid_, &status, WNOHANG) != pid_) return std::nullopt;
  return status;
}

void Program::stop_passing_signals() {
  // Those that are waiting were meant for the program, and must not cost its report.
  const sigset_t passed = passed_signals();
  const timespec at_once{};
  while (sigtimedwait(&passed, nullptr, &at_once) > 0) {
  }
  signal(SIGPIPE, SIG_IGN);
  sigprocmask(SIG_SETMASK, &inherited_mask_, nullptr);
}

}  // namespace cudaprobe
