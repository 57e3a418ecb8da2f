#include "tools/injection/channel.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "lib/os/files.h"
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

// Never under the number of a closed standard stream, which the program may still read or write.
Descriptor make_socket() {
  const Descriptor lowest(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  return Descriptor(fcntl(lowest.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

void send_bytes(std::string_view bytes) {
  while (!bytes.empty() && is_connected()) {
    const ssize_t sent =
        TEMP_FAILURE_RETRY(send(channel.socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (sent < 0) return;
    bytes.remove_prefix(static_cast<size_t>(sent));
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
  sockaddr_un address{AF_UNIX};
  const std::string_view path = take(socket_name, sizeof(address.sun_path) - 1);
  std::ranges::copy(path, &address.sun_path[1]);
  const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + path.size());
  Descriptor connection = make_socket();
  struct stat status {};
  if (!connection.is_open() || fstat(connection.get(), &status) != 0 ||
      TEMP_FAILURE_RETRY(connect(connection.get(), reinterpret_cast<sockaddr*>(&address), size))) {
    return system_error(errno, {"cannot reach the launcher"});
  }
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
