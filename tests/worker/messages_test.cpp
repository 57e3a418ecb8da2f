// What passes between a host and a worker: events, output, and long messages.
#include <sys/socket.h>
#include <sys/wait.h>

#include "tests/worker/rig.h"

using namespace cudaprobe;
using namespace test;
using namespace std::chrono_literals;

namespace {

// No two packets of it are alike.
std::string long_text(size_t bytes) {
  std::string text;
  while (text.size() < bytes) text += std::to_string(text.size()) + ' ';
  text.resize(bytes);
  return text;
}

bool echoed(Worker& worker, std::string_view text) {
  const Check check = result_of(worker);
  return check.passed() && check.detail == text;
}

std::string complaint_about(Rig& rig) {
  const Status status = rig.workers.wait();
  REQUIRE_FALSE(status);
  return status.error().message;
}

}  // namespace

TEST_CASE("events take no room in the arena") {
  Rig rig;
  Worker& worker = rig.start("flood");
  int calls = 0;
  size_t largest_bytes = 0;
  rig.on_event = [&] {
    ++calls;
    largest_bytes = std::max(largest_bytes, rig.arena.size_bytes());
  };
  const size_t bytes_before = rig.arena.size_bytes();
  REQUIRE(rig.workers.wait());
  CHECK(calls == 1 + kManyEvents);
  CHECK(largest_bytes == bytes_before);
  CHECK(result_of(worker).passed());
}

TEST_CASE("a worker can print megabytes") {
  Rig rig;
  Worker& worker = rig.start("print");
  REQUIRE(rig.workers.wait());
  CHECK(result_of(worker).passed());
}

TEST_CASE("of a worker that fails to start, the end of the output is quoted") {
  const Scratch folder;
  const auto printing = [&](const std::string& bytes) {
    return script_in(folder, "echo first words; yes | head -c " + bytes + "; echo last words >&2");
  };
  SUBCASE("after megabytes") {
    Rig rig({.program = printing("4000000")});
    const Worker& worker = rig.start();
    const std::string complaint = complaint_about(rig);
    CHECK(complaint.ends_with("last words"));
    CHECK_LACKS(complaint, "first words");
    CHECK(worker.failed_to_start());
  }
  SUBCASE("when it had ended before the host read any") {
    Rig rig({.program = printing("50000")});
    rig.start();
    siginfo_t ended{};
    REQUIRE(waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) == 0);
    CHECK(complaint_about(rig).ends_with("last words"));
  }
}

TEST_CASE("messages of any length pass both ways") {
  std::vector<size_t> lengths = {0, size_t{8} << 20};
  // Whatever else a message holds, these take it across the end of the first packet.
  for (size_t bytes = 16384 - 512; bytes <= 16384; ++bytes) lengths.push_back(bytes);
  Rig rig;
  Worker& worker = rig.start();
  REQUIRE(rig.workers.wait());
  REQUIRE(echoed(worker, ""));
  for (const size_t bytes : lengths) {
    CAPTURE(bytes);
    const std::string text = long_text(bytes);
    Step step{.stage = Stage::kDeviceQuery};
    text_in(step) = text;
    worker.queue(step);
    REQUIRE(rig.workers.wait());
    CHECK(echoed(worker, text));
  }
}

TEST_CASE("a long step for a worker that is not reading") {
  const std::string text = long_text(size_t{8} << 20);
  Rig rig;
  Worker& late = rig.start("read-late", text);
  SUBCASE("holds up no other, and arrives in the end") {
    Worker& other = rig.start("", text);
    late.in_background = true;
    REQUIRE(rig.workers.wait());
    CHECK(echoed(other, text));
    CHECK(late.has_more_to_send());
    rig.open_gate();
    late.in_background = false;
    REQUIRE(rig.workers.wait());
    CHECK(echoed(late, text));
  }
  SUBCASE("times out") {
    REQUIRE(rig.workers.wait(now() + 100ms));
    CHECK(result_of(late).outcome == Outcome::kTimedOut);
  }
}

TEST_CASE("a long message that waits whole is received in one look, as after the deadline") {
  std::array<int, 2> ends{};
  REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) == 0);
  const Descriptor sender(ends[0]);
  const Descriptor receiver(ends[1]);
  const std::string text = long_text(40000);
  Outbox outbox;
  outbox.begin(MessageKind::kAnswer).append({std::string_view(text)});
  REQUIRE(outbox.flush(sender.get(), Blocking::kYes));
  Inbox inbox;
  const auto message = inbox.receive(receiver.get(), Blocking::kNo);
  REQUIRE(message);
  CHECK((message->value_or(Message()).payload == text));
}
