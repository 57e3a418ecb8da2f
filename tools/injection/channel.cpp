#include "tools/injection/channel.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "lib/os/local_socket.h"
#include "lib/os/thread.h"
#include "tools/injection/protocol.h"

namespace cudaprobe {
namespace {

// All static, so that it works during exit, and after a crash inside malloc.
struct Channel {
  Mutex mutex;
  int socket = -1;
  ino_t inode = 0;
  uint64_t dropped = 0;  // ranges that overflowed `waiting` before the connection was made
  size_t used = 0;
};

constinit Channel channel;
constinit std::array<char, 4 * kMaxNameBytes> waiting{};

// A program may close descriptors that it does not know, and then get their numbers again.
bool is_connected() {
  struct stat status {};
  return fstat(channel.socket, &status) == 0 && S_ISSOCK(status.st_mode) &&
         status.st_ino == channel.inode;
}

void send_bytes(std::string_view bytes) {
  while (!bytes.empty() && is_connected()) {
    const size_t sent = send_some(channel.socket, bytes);
    if (sent == 0) return;
    bytes.remove_prefix(sent);
  }
}

void send_waiting() {
  send_bytes({waiting.data(), std::exchange(channel.used, 0)});
}

void send_now(Record record, std::string_view whole_name) {
  const std::string_view name = take(whole_name, kMaxNameBytes);
  record.name_size = static_cast<uint32_t>(name.size());
  send_bytes({reinterpret_cast<const char*>(&record), sizeof(record)});
  send_bytes(name);
}

void add_waiting(Record record, std::string_view whole_name) {
  const std::string_view name = take(whole_name, kMaxNameBytes);
  record.name_size = static_cast<uint32_t>(name.size());
  if (channel.used + sizeof(record) + name.size() > waiting.size()) {
    if (channel.socket < 0) {
      ++channel.dropped;
      return;
    }
    send_waiting();
  }
  memcpy(&waiting[channel.used], &record, sizeof(record));
  std::ranges::copy(name, waiting.data() + channel.used + sizeof(record));
  channel.used += sizeof(record) + name.size();
}

}  // namespace

Status open_channel(std::string_view socket_name, const Record& first, std::string_view name) {
  TRY_LET(connection, connect_locally(socket_name));
  struct stat status {};
  if (fstat(connection.get(), &status) != 0) return system_error(errno, {"fstat"});
  const Lock lock(channel.mutex);
  channel.socket = connection.release();
  channel.inode = status.st_ino;
  send_now(first, name);
  send_waiting();
  if (channel.dropped > 0) send_now({.kind = RecordKind::kDropped, .amount = channel.dropped}, "");
  return {};
}

void send_record(const Record& record, std::string_view name) {
  const Lock lock(channel.mutex);
  if (record.kind != RecordKind::kDelivered) add_waiting(record, name);
  if (!is_activity(record.kind)) send_waiting();
}

void send_if_failed(const Status& status) {
  if (!status) send_record({.kind = RecordKind::kFailed}, status.error().message);
}

void forget_channel() {
  if (is_connected()) close(channel.socket);
  std::construct_at(&channel);  // a thread of the parent may have held the mutex
}

}  // namespace cudaprobe
