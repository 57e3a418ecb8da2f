#include "lib/profile/buffers.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "lib/os/thread.h"

namespace cudaprobe {
namespace {

// So that reading a full buffer before it is returned finds a zero after its last record.
constexpr size_t kSlackBytes = 1024;

constinit Mutex lists_mutex;
constinit Buffer* held = nullptr;
constinit Buffer* spares = nullptr;
constinit uint64_t loans = 0;

void* take_spare() {
  const Lock lock(lists_mutex);
  return spares == nullptr ? nullptr : std::exchange(spares, spares->next);
}

}  // namespace

void lend_buffer(uint8_t** bytes, size_t* size, size_t* max_records) {
  *bytes = nullptr;
  *size = 0;
  *max_records = 0;
  void* memory = take_spare();
  if (memory == nullptr) memory = calloc(1, sizeof(Buffer) + kBufferBytes + kSlackBytes);
  if (memory == nullptr) return;
  const Lock lock(lists_mutex);
  held = new (memory) Buffer{held, ++loans};
  *bytes = held->bytes();
  *size = kBufferBytes;
}

uint64_t buffers_lent() {
  const Lock lock(lists_mutex);
  return loans;
}

Buffer* held_buffers() {
  const Lock lock(lists_mutex);
  return held;
}

Buffer* take_back(const uint8_t* bytes) {
  const Lock lock(lists_mutex);
  Buffer** link = &held;
  while (*link != nullptr && (*link)->bytes() != bytes) link = &(*link)->next;
  return *link == nullptr ? nullptr : std::exchange(*link, (*link)->next);
}

void keep_spare(Buffer& buffer, size_t used) {
  memset(buffer.bytes(), 0, std::min(used, kBufferBytes));
  const Lock lock(lists_mutex);
  buffer.next = std::exchange(spares, &buffer);
}

void free_spare_buffers() {
  while (void* spare = take_spare()) free(spare);
}

}  // namespace cudaprobe
