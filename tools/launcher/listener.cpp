#include "tools/launcher/listener.h"

#include <array>
#include <cstring>

#include "lib/base/owned.h"
#include "lib/os/channel.h"
#include "lib/os/local_socket.h"

namespace cudaprobe {

struct Listener::Connection {
  Descriptor socket;
  Incoming incoming;
  std::array<char, kMaxMessageBytes> buffer;

  // Closes the socket at the end of the stream.
  Status read(Receive receive) {
    const size_t kept = incoming.bytes.size();
    if (kept > 0) memmove(buffer.data(), incoming.bytes.data(), kept);
    const size_t size = receive_some(socket.get(), std::span(buffer).subspan(kept));
    incoming.bytes = {buffer.data(), kept + size};
    if (size > 0) TRY(receive(incoming));
    if (size == 0 || incoming.is_damaged) socket = Descriptor();
    return {};
  }
};

Result<std::string_view> Listener::listen() {
  TRY_LET(listener, listen_locally(arena_));
  socket_ = std::move(listener.socket);
  return listener.name;
}

Status Listener::receive_until(int descriptor, Receive receive) {
  while (true) {
    Arena arena;
    List<Awaited> awaited;
    awaited.push(arena, {descriptor});
    awaited.push(arena, {socket_.get()});
    for (const Connection* each : connections_) {
      if (each != nullptr) awaited.push(arena, {each->socket.get()});
    }
    TRY(arena.status());
    TRY(wait_for_any(arena, awaited, Instant::max()));
    size_t at = 2;
    for (Connection*& each : connections_) {
      if (each == nullptr || !awaited[at++].can_read) continue;
      TRY(each->read(receive));
      if (!each->socket.is_open()) destroy(std::exchange(each, nullptr));
    }
    if (awaited[1].can_read) TRY(accept_all());
    if (awaited[0].can_read) return {};
  }
}

Status Listener::receive_rest(Receive receive) {
  if (socket_.is_open()) TRY(accept_all());
  socket_ = Descriptor();
  for (Connection* each : connections_) {
    if (each == nullptr) continue;
    stop_receiving(each->socket.get());
    while (each->socket.is_open()) TRY(each->read(receive));
  }
  return arena_.status();
}

void Listener::hang_up() {
  socket_ = Descriptor();
  for (Connection*& each : connections_) destroy(std::exchange(each, nullptr));
}

Status Listener::accept_all() {
  while (true) {
    TRY_LET(socket, accept_own_user(socket_.get()));
    if (!socket.is_open()) return {};
    TRY_LET(connection, make_owned<Connection>(std::move(socket)));
    connections_.push(arena_, nullptr);
    TRY(arena_.status());
    connections_[connections_.size() - 1] = connection.release();
  }
}

}  // namespace cudaprobe
