#include "lib/worker/workers.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "lib/base/owned.h"
#include "lib/base/scratch_arena.h"
#include "lib/os/memory_file.h"

namespace cudaprobe {
namespace {

using std::chrono::milliseconds;

constexpr const char* kWorkerName = "cudaprobe-worker";
constexpr std::string_view kUseInstalledWorker =
    "; name the installed cudaprobe-worker in CUDAPROBE_WORKER";

// The kernel takes about 100 ms to free a context. We wait for that, so that the caller finds the
// GPU as it was, but never for long.
constexpr Duration kShortExitWait = milliseconds(500);
constexpr Duration kLongExitWait = milliseconds(5000);

bool is_awaited(const Worker* worker) {
  return worker->is_busy() && !worker->in_background;
}

Error refusal_to_start(const Error& cause, bool is_embedded) {
  if (cause.code == ENOMEM || cause.status == CUDAPROBE_ERROR_OUT_OF_MEMORY) return out_of_memory();
  const bool is_shortage = cause.code == EAGAIN || cause.code == EMFILE || cause.code == ENFILE;
  Error error =
      worker_start_error({cause.message, is_embedded && !is_shortage ? kUseInstalledWorker : ""});
  error.code = cause.code;
  return error;
}

}  // namespace

Workers::Workers(Arena& arena, const WorkerSettings& settings)
    : arena_(arena),
      settings_(settings),
      cancel_(settings.cancel),
      deadline_(now() + std::min(settings.timeout, kEndless)),
      margin_(std::min(settings.timeout / 8, kShortExitWait)),
      work_deadline_(deadline_ - margin_) {}

void Workers::end_all() {
  for (Worker* worker : workers_) worker->dismiss();
  const Instant kill_at =
      std::min(deadline_ - margin_ / 4, now() + (is_cancelled() ? kShortExitWait : kLongExitWait));
  for (Worker*& worker : workers_) {
    if (worker->process() && !worker->process()->has_ended_by(kill_at)) {
      worker->process()->kill();  // its child is stuck in the kernel
    } else {
      destroy(std::exchange(worker, nullptr));
    }
  }
  // A supervisor dies as soon as it gets a processor, which on an overloaded machine takes seconds.
  const Instant give_up_at = std::min(deadline_, now() + kShortExitWait);
  for (Worker* worker : workers_) {
    if (worker == nullptr) continue;
    if (!worker->process()->has_ended_by(give_up_at)) worker->process()->collect_later();
    destroy(worker);
  }
  workers_ = {};
  image_ = Descriptor();
}

Result<Worker*> Workers::start_in_host() {
  if (is_cancelled()) return cancelled();
  TRY(arena_.status());  // or the caller's list of variables may be short
  TRY_LET(owned, make_owned<Worker>(arena_, settings_.extra_steps));
  const size_t count = workers_.size();
  workers_.push(arena_, owned.get());
  if (workers_.size() == count) return arena_.status().error();
  return owned.release();
}

Result<Worker*> Workers::start(std::span<const std::string_view> variables) {
  // The worker is listed before it has a process, so that running out of memory strands none.
  TRY_LET(worker, start_in_host());
  if (in_process()) return worker;
  Result<ChildProcess> process = start_process(variables);
  if (!process) return refusal_to_start(process.error(), settings_.program.path.empty());
  worker->attach(std::move(*process));
  return worker;
}

Result<ChildProcess> Workers::start_process(std::span<const std::string_view> variables) {
  if (settings_.program.path.empty() && !image_.is_open()) {
    TRY_LET(image, make_memory_file(kWorkerName, settings_.program.image));
    image_ = std::move(image);
  }
  ScratchArena scratch(arena_);
  return ChildProcess::start(scratch, {kWorkerName, settings_.program.path, image_.get()},
                             variables);
}

Status Workers::wait(Instant until, Duration patience) {
  const auto may_go_on = [&] { return is_cancelled() || now() >= until ? cancelled() : Status(); };
  const auto pass_on = [this](const Step& step, const Event& event) {
    if (settings_.listener) (*settings_.listener)(step, event);
  };
  const auto end_for = [&](const Worker& worker) {
    return std::min(until, worker.last_heard() + std::min(patience, kEndless));
  };
  while (true) {
    for (Worker* worker : workers_) TRY(worker->advance(may_go_on, pass_on));
    TRY(arena_.status());
    if (is_cancelled()) return cancelled();
    std::optional<Instant> wake_at;
    for (const Worker* worker : workers_) {
      if (is_awaited(worker)) wake_at = std::min(wake_at.value_or(until), end_for(*worker));
    }
    if (!wake_at) return {};
    // Look once more even if the time is up: the host may have been stopped while answers came.
    const Instant before = now();
    TRY(receive(*wake_at, pass_on));
    for (Worker* worker : workers_) {
      if (is_awaited(worker) && worker->awaits_answer() && before >= end_for(*worker)) {
        worker->time_out();
      }
    }
  }
}

Status Workers::receive(Instant until, EventListener listener) {
  ScratchArena scratch(arena_);
  const std::span<Awaited> awaited = scratch.make_array<Awaited>(2 * workers_.size() + 1);
  TRY(scratch.status());
  for (size_t i = 0; i < workers_.size(); ++i) {
    const Worker& worker = *workers_[i];
    if (!worker.process() || !worker.is_usable()) continue;
    awaited[2 * i] = {worker.process()->output()};
    if (worker.is_busy()) {
      awaited[2 * i + 1] = {worker.process()->channel(), worker.has_more_to_send()};
    }
  }
  TRY_LET(cancellation, cancel_.descriptor());
  awaited.back() = {cancellation};
  if (is_cancelled()) return cancelled();
  TRY(wait_for_any(scratch, awaited, until));
  if (awaited.back().can_read) cancel_.clear_false_alarm();
  for (size_t i = 0; i < workers_.size(); ++i) {
    if (awaited[2 * i].can_read) workers_[i]->drain_output();
    if (awaited[2 * i + 1].can_read) TRY(workers_[i]->receive(listener));
  }
  return {};
}

}  // namespace cudaprobe
