// Buffers and flushes, as the real CUPTI was seen to handle them. An ordinary flush closes every
// buffer, completes the records of finished work in place, and holds back a buffer in which some
// work has not finished. A forced one delivers that work without its times.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <ctime>
#include <list>

#include "tests/fakes/cupti/cupti.h"

namespace fake {
namespace {

using namespace cudaprobe;  // NOLINT(google-build-using-namespace)

constexpr size_t kRecordBytes = 216;  // a real kernel record's

struct Pending {
  CuptiKind kind;  // zero in the buffer until the record is complete
  uint64_t end;
  size_t times_offset;
};

struct Buffer {
  uint8_t* bytes = nullptr;
  size_t size = 0;
  std::vector<Pending> records;
  bool is_closed = false;

  bool is_full() const { return is_closed || (records.size() + 1) * kRecordBytes > size; }
  void complete(uint64_t time, bool forced) const {
    for (size_t i = 0; i < records.size(); ++i) {
      uint8_t* record = bytes + i * kRecordBytes;
      const bool is_running = records[i].end > time;
      if (is_running && forced) std::memset(record + records[i].times_offset, 0, 16);
      if (!is_running || forced) std::memcpy(record, &records[i].kind, sizeof(CuptiKind));
    }
  }
  bool is_finished(uint64_t time) const {
    return std::ranges::all_of(records, [&](const Pending& each) { return each.end <= time; });
  }
};

struct State {
  std::mutex mutex;
  std::mutex delivery_mutex;
  CuptiLend lend = nullptr;
  CuptiReturn give_back = nullptr;
  std::list<Buffer> buffers;
  std::set<uint32_t> left_out;
  size_t dropped = 0;
};

State& state() {
  static auto* const only = new State;
  return *only;
}

std::atomic<uint64_t> enabled_kinds = 0;
std::atomic<CuptiClock> client_clock = nullptr;
std::atomic<bool> counts_migrations = false;

uint64_t bit(CuptiKind kind) {
  return uint64_t{1} << static_cast<uint32_t>(kind);
}

enum class Flush { kFullBuffers, kOrdinary, kForced };

void deliver(Flush flush) {
  const std::lock_guard delivering(state().delivery_mutex);
  const uint64_t time = timestamp();
  std::list<Buffer> ready;
  {
    const std::lock_guard lock(state().mutex);
    for (auto at = state().buffers.begin(); at != state().buffers.end();) {
      const auto buffer = at++;
      buffer->is_closed = buffer->is_full() || flush != Flush::kFullBuffers;
      if (!buffer->is_closed) continue;
      buffer->complete(time, flush == Flush::kForced);
      if (flush == Flush::kForced || buffer->is_finished(time)) {
        ready.splice(ready.end(), state().buffers, buffer);
      }
    }
  }
  for (const Buffer& buffer : ready) {
    state().give_back(nullptr, 0, buffer.bytes, buffer.size, buffer.records.size() * kRecordBytes);
  }
}

// Null if the client has none to lend.
Buffer* buffer_with_room() {
  if (state().buffers.empty() || state().buffers.back().is_full()) {
    Buffer buffer;
    size_t max_records = 0;
    if (state().lend) state().lend(&buffer.bytes, &buffer.size, &max_records);
    if (!buffer.bytes || buffer.is_full()) return nullptr;
    state().buffers.push_back(buffer);
  }
  return &state().buffers.back();
}

}  // namespace

uint64_t timestamp() {
  if (const CuptiClock clock = client_clock) return clock();
  timespec time{};
  clock_gettime(CLOCK_REALTIME, &time);
  return uint64_t{1000000000} * time.tv_sec + time.tv_nsec;
}

bool is_enabled(CuptiKind kind) {
  return (enabled_kinds & bit(kind)) != 0;
}

bool is_left_out(uint32_t driver_function) {
  const std::lock_guard lock(state().mutex);
  return state().left_out.contains(driver_function);
}

void add_record(const void* record, size_t size, uint64_t end, size_t times_offset) {
  const std::string fault = enter("record");
  if (fault == "nothing") return;
  {
    const std::lock_guard lock(state().mutex);
    Buffer* buffer = fault == "dropped" ? nullptr : buffer_with_room();
    if (!buffer) {
      ++state().dropped;
      return;
    }
    uint8_t* place = buffer->bytes + buffer->records.size() * kRecordBytes;
    std::memcpy(place, record, size);
    std::memset(place, 0, sizeof(CuptiKind));
    buffer->records.push_back({*static_cast<const CuptiKind*>(record), end, times_offset});
    if (!buffer->is_full()) return;
  }
  deliver(Flush::kFullBuffers);
}

extern "C" {

int cuptiGetTimestamp(uint64_t* time) {
  if (const int error = injected_error(__func__)) return error;
  *time = timestamp();
  return 0;
}

int cuptiActivityRegisterTimestampCallback(CuptiClock clock) {
  return cupti_call(__func__, [&] {
    client_clock = clock;
    return 0;
  });
}

int cuptiActivityRegisterCallbacks(CuptiLend lend, CuptiReturn give_back) {
  return cupti_call(__func__, [&] {
    if (!lend || !give_back) return kInvalidParameter;
    const std::lock_guard lock(state().mutex);
    state().lend = lend;
    state().give_back = give_back;
    return 0;
  });
}

int cuptiActivityConfigureUnifiedMemoryCounter(CuptiUnifiedMemoryConfig* /*config*/,
                                               uint32_t /*count*/) {
  return cupti_call(__func__, [] {
    counts_migrations = true;
    return 0;
  });
}

int cuptiActivityEnable(CuptiKind kind) {
  return cupti_call(__func__, [&] {
    if (kind == CuptiKind::kUnifiedMemory && !counts_migrations) return kInvalidOperation;
    const std::string by_kind = "cuptiActivityEnable:" + std::to_string(static_cast<int>(kind));
    if (const int error = injected_error(by_kind.c_str())) return error;
    enabled_kinds |= bit(kind);
    const std::lock_guard lock(state().mutex);
    if (kind == CuptiKind::kDriverCall) state().left_out.clear();
    return 0;
  });
}

int cuptiActivityEnableDriverApi(uint32_t function, uint8_t enable) {
  const std::lock_guard lock(state().mutex);
  if (!enable) state().left_out.insert(function);
  return 0;
}

int cuptiActivityDisable(CuptiKind kind) {
  return cupti_call(__func__, [&] {
    enabled_kinds &= ~bit(kind);
    return 0;
  });
}

int cuptiActivityFlushAll(uint32_t flags) {
  return cupti_call(__func__, [&] {
    if (!state().give_back) return kInvalidOperation;
    deliver(flags == kCuptiFlushForced ? Flush::kForced : Flush::kOrdinary);
    return 0;
  });
}

int cuptiActivityGetNextRecord(uint8_t* buffer, size_t used, uint8_t** record) {
  if (const int error = injected_error(__func__)) return error;
  uint8_t* next = *record ? *record + kRecordBytes : buffer;
  if (next >= buffer + used) return kNoMoreRecords;
  if (*next == 0) return kInvalidKind;
  *record = next;
  return 0;
}

int cuptiActivityGetNumDroppedRecords(void* /*context*/, uint32_t /*stream*/, size_t* dropped) {
  if (const int error = injected_error(__func__)) return error;
  const std::lock_guard lock(state().mutex);
  *dropped = std::exchange(state().dropped, 0);
  return 0;
}
}

}  // namespace fake
