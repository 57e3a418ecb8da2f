#include "tools/injection/injection.h"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "lib/base/owned.h"
#include "lib/nvidia/driver.h"
#include "lib/profile/find_cupti.h"
#include "lib/profile/process.h"
#include "lib/profile/recorder.h"
#include "lib/profile/translate.h"
#include "tools/injection/allowance.h"
#include "tools/injection/channel.h"
#include "tools/injection/protocol.h"
#include "tools/injection/signals.h"

namespace cudaprobe {
namespace {

enum class Hook : uint8_t { kNone, kStart, kStop, kFlush };

struct HookedCall {
  std::string_view function;
  Hook hook;
};

// The runtime's calls end up in these. Go programs and Python's forked workers leave by _exit,
// often just after waiting for the GPU, so that is the moment to flush.
constexpr HookedCall kHookedCalls[] = {
    {"cuProfilerStart", Hook::kStart},    {"cuProfilerStop", Hook::kStop},
    {"cuCtxSynchronize", Hook::kFlush},   {"cuStreamSynchronize", Hook::kFlush},
    {"cuEventSynchronize", Hook::kFlush}, {"cuMemcpy", Hook::kFlush},
    {"cuMemcpyDtoH", Hook::kFlush},
};

constexpr uint32_t kMaxFunctions = 2048;  // CUPTI 13.0 numbers about 820

// None of this is ever destroyed: other threads use it until the process is gone.
constinit pthread_once_t prepared = PTHREAD_ONCE_INIT;
constinit std::optional<Settings> settings;
constinit int64_t began_ns = 0;
constinit std::atomic<bool> recording = false;
constinit std::atomic<Recorder*> recorder = nullptr;
constinit std::array<Hook, kMaxFunctions> hook_of{};
constinit Allowance after_waits;

bool is_followed() {
  return settings && (settings->child_processes || getppid() == settings->launcher);
}

void on_fork_in_child() {
  recording = recording && recorder == nullptr && is_followed();
  forget_channel();
  remove_signal_guard();
}

void prepare() {
  const char* text = secure_getenv(kSettingsVariable);
  const char* copy = text == nullptr ? nullptr : strdup(text);  // the program may change it
  if (copy != nullptr) settings = decode_settings(copy);
  began_ns = profile_time_ns();
  recording = is_followed() && settings->from_start;
  pthread_atfork(nullptr, nullptr, on_fork_in_child);
}

void forward(void* /*context*/, const Record& record, std::string_view name) {
  send_record(record, name);
  if (record.kind == RecordKind::kEnded) deliver_postponed_signal();
}

void report(const Status& status) {
  if (!status) send_record({.kind = RecordKind::kFailed}, status.error().message);
}

void after_call(Hook hook) {
  if (hook == Hook::kStart) {
    recording = true;
    report(recorder.load()->resume());
    return;
  }
  if (hook == Hook::kStop) {
    recording = false;
    recorder.load()->pause();
  }
  Flusher& flusher = recorder.load()->flusher();
  if (flusher.is_hurried()) {
    flusher.flush(kWaitLimit);
  } else {
    after_waits.flush_if_affordable(flusher);
  }
}

void on_callback(void* /*user*/, CuptiDomain domain, uint32_t id, const void* data) {
  if (domain == CuptiDomain::kResource) {
    recorder.load()->add_unified_memory();
  } else if (static_cast<const CuptiCallSite*>(data)->site == kCuptiCallExit) {
    after_call(hook_of[id]);
  }
}

// By name, which covers each function's versions and per-thread forms in any release.
Status hook_calls(Recorder& into) {
  for (uint32_t id = 1; id < kMaxFunctions; ++id) {
    const std::string_view name = function_name(into.cupti(), CuptiDomain::kDriver, id);
    for (const HookedCall& call : kHookedCalls) {
      if (call.function != name) continue;
      hook_of[id] = call.hook;
      TRY(into.enable_callback(CuptiDomain::kDriver, id));
    }
  }
  return {};
}

// After KeyboardInterrupt, Python finalises and then dies by the signal, past every handler and
// without exit(). It is not the last flush, since a host that embeds Python may go on.
void flush_when_python_ends() {
  const auto is_running = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "Py_IsInitialized"));
  const auto at_end = reinterpret_cast<int (*)(void (*)())>(dlsym(RTLD_DEFAULT, "Py_AtExit"));
  if (is_running == nullptr || at_end == nullptr || is_running() == 0) return;
  at_end([] {
    if (recorder.load()->is_in_its_process()) recorder.load()->flusher().flush(kLastFlushLimit);
  });
}

Result<void*> open_cupti_for_this_driver(Arena& arena) {
  TRY_LET(driver, open_library(arena, kDriverSoname));  // which is loaded: it has called us
  int version = 0;
  TRY(Driver{driver}.cuDriverGetVersion(&version));
  return open_cupti(arena, version);
}

Status start_recorder(Arena& arena, const Settings& wanted) {
  TRY_LET(library, open_cupti_for_this_driver(arena));
  TRY_LET(made, make_owned<Recorder>(library, Sink{forward, nullptr}));
  TRY(made->start({wanted.runtime_calls, wanted.driver_calls, wanted.thread_ids, on_callback}));
  Recorder& started = *made.release();
  recorder = &started;
  TRY(started.cupti().cuptiActivityRegisterTimestampCallback(
      [] { return static_cast<uint64_t>(profile_time_ns()); }));
  TRY(hook_calls(started));
  if (wanted.unified_memory) {
    TRY(started.enable_callback(CuptiDomain::kResource, kCuptiInitFinished));
  }
  started.add_device_names();
  if (wanted.from_start) TRY(started.resume());
  guard_against_signals(started.flusher());
  flush_when_python_ends();
  return {};
}

// Whatever goes wrong, the program runs on.
void inject() {
  prepare_recording();
  if (!settings) return;
  Arena arena;
  const Record first{.kind = is_followed() ? RecordKind::kBegan : RecordKind::kUnfollowed,
                     .start_ns = began_ns,
                     .thread = static_cast<uint32_t>(getpid())};
  if (!open_channel(settings->socket, first, command_line(arena))) return;
  if (first.kind == RecordKind::kUnfollowed) return forget_channel();
  report(start_recorder(arena, *settings));
}

}  // namespace

void prepare_recording() {
  pthread_once(&prepared, prepare);
}

bool is_recording() {
  return recording;
}

}  // namespace cudaprobe

// The driver calls this during its first cuInit.
extern "C" int InitializeInjection() {  // NOLINT(readability-identifier-naming)
  cudaprobe::inject();
  return 1;
}
