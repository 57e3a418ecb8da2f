#include "lib/probe/workers.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "lib/base/owned.h"
#include "lib/host/libraries.h"

namespace cudaprobe {
namespace {

using std::chrono::milliseconds;

constexpr Duration kCancelCheckInterval = milliseconds(10);
// The kernel takes about 100 ms to free a context. We wait for that, so that the caller finds the
// GPU as it was, but never for long.
constexpr Duration kShortExitWait = milliseconds(500);
constexpr Duration kLongExitWait = milliseconds(5000);

}  // namespace

Workers::Workers(Arena& arena, const WorkerSettings& settings)
    : arena_(arena),
      settings_(settings),
      deadline_(now() + settings.timeout),
      work_deadline_(deadline_ - std::min(settings.timeout / 8, kShortExitWait)) {}

void Workers::end_all() {
  for (Worker* worker : workers_) worker->dismiss();
  const Instant limit =
      std::min(deadline_, now() + (is_cancelled() ? kShortExitWait : kLongExitWait));
  for (Worker* worker : workers_) {
    if (worker->process()) worker->process()->reap(limit);
    destroy(worker);
  }
  workers_ = {};
}

Result<Worker*> Workers::start(std::span<const VariableChange> changes) {
  if (is_cancelled()) return cancelled();
  List<VariableChange> all_changes;
  // The driver loads libraries of its own, and should find the ones that it would in the host.
  all_changes.push(arena_, {kLdLibraryPath, startup_library_path(arena_)});
  // One queue to the GPU in place of eight halves the time that a context takes.
  constexpr const char* kConnections = "CUDA_DEVICE_MAX_CONNECTIONS";
  if (getenv(kConnections) == nullptr) all_changes.push(arena_, {kConnections, "1"});
  all_changes.push_all(arena_, standing_changes_);
  all_changes.push_all(arena_, changes);

  // The worker is listed before it has a process, so that running out of memory strands none.
  TRY_LET(owned, make_owned<Worker>(arena_));
  const size_t count = workers_.size();
  workers_.push(arena_, owned.get());
  if (workers_.size() == count) return arena_.status().error();
  Worker* worker = owned.release();
  if (!in_process()) {
    TRY_LET(process, WorkerProcess::start(arena_, settings_.program, all_changes));
    worker->attach(std::move(process));
  }
  return worker;
}

Status Workers::wait(Instant until) {
  const auto may_go_on = [&] { return is_cancelled() || now() >= until ? cancelled() : Status(); };
  const std::span<pollfd> sockets = arena_.make_array<pollfd>(workers_.size());
  while (true) {
    for (Worker* worker : workers_) TRY(worker->advance(may_go_on));
    TRY(arena_.status());
    if (is_cancelled()) return cancelled();
    const auto is_awaited = [](const Worker* each) {
      return each->is_busy() && !each->in_background;
    };
    if (workers_.find(is_awaited) == nullptr) return {};

    // Look once more even if the time is up: the host may have been stopped while answers came.
    const bool is_late = now() >= until;
    TRY(receive(sockets, until));
    for (Worker* worker : workers_) {
      if (is_late && is_awaited(worker) && worker->awaits_answer()) worker->time_out();
    }
  }
}

Status Workers::receive(std::span<pollfd> sockets, Instant until) {
  for (size_t i = 0; i < workers_.size(); ++i) {
    const Worker& worker = *workers_[i];
    sockets[i] = {worker.is_busy() && worker.process() ? worker.process()->socket() : -1, POLLIN,
                  0};
  }
  const Duration patience = std::clamp(until - now(), Duration::zero(), kCancelCheckInterval);
  const timespec timeout = {0, patience.count()};
  if (ppoll(sockets.data(), sockets.size(), &timeout, nullptr) < 0 && errno != EINTR) {
    return system_error(errno, {"cannot wait for the worker"});
  }
  for (size_t i = 0; i < workers_.size(); ++i) {
    if (sockets[i].revents != 0) TRY(workers_[i]->receive());
  }
  return {};
}

}  // namespace cudaprobe
