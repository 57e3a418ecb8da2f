// A stand-in for a worker. It answers each step with the step's own text, and does what ACT names.
// It waits for the test by waiting for the file GATE.
#include "tests/worker/puppet.h"

#include <unistd.h>

#include <cstdlib>
#include <string>

#include "lib/os/child_process.h"
#include "lib/worker/channel.h"

using namespace cudaprobe;

namespace {

void must(const Status& status) {
  if (!status) _exit(1);
}

bool acts(std::string_view act) {
  return getenv("ACT") != nullptr && getenv("ACT") == act;
}

bool is_gate_closed() {
  usleep(5000);
  return getenv("GATE") == nullptr || access(getenv("GATE"), F_OK) != 0;
}

void await_gate() {
  while (is_gate_closed()) continue;
}

void push_event() {
  must(send_value(kChildChannel, MessageKind::kEvent, Event{}));
}

void print_megabytes() {
  const std::string megabyte(1 << 20, '.');
  for (const int stream : {1, 2, 1, 2}) must(write_all(stream, megabyte));
}

void work() {
  if (acts("flood")) {
    for (int i = 0; i < test::kManyEvents; ++i) push_event();
  } else if (acts("trickle")) {
    while (is_gate_closed()) push_event();
  } else if (acts("print")) {
    print_megabytes();
  } else if (acts("pause")) {
    push_event();
    await_gate();
  }
}

void serve() {
  Inbox inbox;
  while (true) {
    const auto received = inbox.receive(kChildChannel, Blocking::kYes);
    if (!received) _exit(1);
    const std::optional<Message>& message = *received;
    if (!message) continue;
    if (message->kind == MessageKind::kHungUp) return;
    Arena arena;
    std::optional<Step> step = decode<Step>(arena, message->payload);
    if (!step) _exit(1);
    work();
    Answer answer{.check = step->new_check()};
    answer.check.outcome = Outcome::kPassed;
    answer.check.detail = test::text_in(*step);
    must(send_value(kChildChannel, MessageKind::kAnswer, answer));
  }
}

}  // namespace

int main() {
  alarm(120);  // in case its test has died
  // Outside its own group it escapes the kill, like a process that is stuck in the kernel.
  if (acts("outlive") && setpgid(0, getpgid(getppid())) != 0) return 1;
  must(send_message(kChildChannel, MessageKind::kHello, kWorkerGreeting));
  if (acts("read-late")) await_gate();
  serve();
  if (acts("outlive") || acts("linger")) await_gate();
}
