#include "lib/probe/worker.h"

#include <sys/socket.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

#include "lib/base/strings.h"
#include "lib/probe/channel.h"
#include "lib/probe/plausible.h"

namespace cudaprobe {
namespace {

bool is_prerequisite(Stage stage) {
  return stage == Stage::kNvmlInit || stage == Stage::kDriverLoad || stage == Stage::kDriverInit ||
         stage == Stage::kContext;
}

std::string_view signal_name(int signal) {
  switch (signal) {
    case SIGSEGV: return " (SIGSEGV)";
    case SIGABRT: return " (SIGABRT)";
    case SIGBUS: return " (SIGBUS)";
    case SIGILL: return " (SIGILL)";
    case SIGFPE: return " (SIGFPE)";
    case SIGKILL: return " (SIGKILL)";
    case SIGTERM: return " (SIGTERM)";
    case SIGSYS: return " (SIGSYS)";
    default: return "";
  }
}

}  // namespace

std::span<const Answer> Worker::take_answers() {
  return std::span<const Answer>(answers_).subspan(std::exchange(taken_, answers_.size()));
}

Status Worker::advance(Progress progress) {
  while (is_busy() && !step_is_sent_) {
    if (!is_usable()) {
      Check check = current_step().new_check();
      check.detail = skip_reason_;
      accept({.check = check});
      TRY(arena_.status());
      continue;
    }
    step_began_ = last_heard_ = now();
    step_is_sent_ = true;
    if (process_) {
      // If the worker is dead, its socket says so next.
      const Status sent = send_value(process_->socket(), MessageKind::kStep, current_step());
      const bool is_dead = !sent && (sent.error().code == EPIPE || sent.error().code == ECONNRESET);
      return is_dead ? Status() : sent;
    }
    if (!progress()) return {};
    if (!performer_) performer_.emplace(nullptr);
    const Answer answer = performer_->perform(arena_, current_step(), progress);
    last_heard_ = now();
    if (answer.check.status == CUDAPROBE_ERROR_CANCELLED) return {};
    accept(answer);
    TRY(arena_.status());
  }
  return {};
}

Status Worker::receive() {
  const Result<Message> message = receive_message(arena_, process_->socket(), MSG_DONTWAIT);
  if (!message) return message.error().code == EAGAIN ? Status() : message.error();
  last_heard_ = now();

  if (!has_greeted_) {
    has_greeted_ = message->kind == MessageKind::kHello && message->payload == kWorkerGreeting;
    if (has_greeted_) return {};
    if (message->kind == MessageKind::kHello) {
      return worker_start_error({"it is ", take(message->payload, 100), ", not ", kWorkerGreeting});
    }
    const std::string_view output = process_->output(arena_);
    return worker_start_error({"it ended without a greeting", output.empty() ? "" : ": ", output});
  }

  if (message->kind == MessageKind::kProgress) return {};
  if (message->kind == MessageKind::kFailure) {
    return make_error(CUDAPROBE_ERROR_WORKER, {"the worker gave up: ", message->payload});
  }
  std::optional<Answer> answer;
  std::optional<int> wait_status;
  if (message->kind == MessageKind::kAnswer) answer = decode<Answer>(arena_, message->payload);
  if (message->kind == MessageKind::kExit) wait_status = decode<int>(arena_, message->payload);
  // A garbled answer counts as a crash.
  if (answer && is_plausible_answer(current_step(), *answer)) {
    accept(*answer);
  } else {
    // The socket closes when the supervisor dies. It runs no driver code, so it was killed, and
    // the kernel passes that on to its child.
    if (message->kind == MessageKind::kHungUp) wait_status = W_EXITCODE(0, SIGKILL);
    abandon(check_for_death(wait_status));
  }
  return {};
}

Check Worker::check_for_death(std::optional<int> wait_status) const {
  Check check = current_step().new_check();
  check.outcome = Outcome::kCrashed;
  if (!wait_status) {
    check.detail = "the worker's answer was garbled";
  } else if (WIFSIGNALED(*wait_status)) {
    check.signal = WTERMSIG(*wait_status);
    check.detail =
        arena_.concat({"the worker died of signal ", check.signal, signal_name(check.signal)});
  } else {
    check.detail = arena_.concat({"the worker exited with status ", WEXITSTATUS(*wait_status)});
  }
  return check;
}

void Worker::time_out() {
  Check check = current_step().new_check();
  check.outcome = Outcome::kTimedOut;
  // Before its greeting a worker has not touched the driver, so its silence is no driver's hang.
  if (has_greeted_) check.silent_ns = (now() - last_heard_).count();
  check.detail =
      arena_.concat({"no answer after ", Fixed{to_seconds(now() - step_began_), 2}, " s"});
  abandon(check);
}

void Worker::abandon(Check check) {
  check.duration_ns = (now() - step_began_).count();
  accept({.check = check});
  skip_reason_ = arena_.concat({check_label(arena_, check), " did not finish"});
  dismiss();
}

void Worker::accept(const Answer& answer) {
  step_is_sent_ = false;
  answers_.push(arena_, answer);
  if (is_usable() && is_prerequisite(answer.check.stage) && !answer.check.passed()) {
    skip_reason_ = answer.check.went_wrong()
                       ? arena_.concat({name_of(answer.check.stage), " did not pass"})
                       : answer.check.detail;
  }
}

void Worker::dismiss() {
  if (is_usable()) skip_reason_ = "its worker had ended";
  if (process_) process_->hang_up();
  performer_.reset();
}

}  // namespace cudaprobe
