#include "tests/fuzz/fuzz.h"

#include <regex.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

namespace fuzz {
namespace {

// Shared with the child, which may not live to report.
struct Progress {
  uint64_t rounds_done;
  uint64_t good_inputs;
  size_t input_size;
  std::array<char, 4096> input;
};

Progress* progress = nullptr;
std::mt19937_64 engine;
std::vector<std::vector<char>> exact_copies;

uint64_t setting(const char* name, uint64_t fallback) {
  return getenv(name) == nullptr ? fallback : std::stoull(getenv(name));
}

std::string escaped(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    std::array<char, 8> code{byte};
    if (byte < ' ' || byte > '~' || byte == '\\') {
      snprintf(code.data(), code.size(), "\\x%02x", static_cast<unsigned char>(byte));
    }
    text += code.data();
  }
  return text;
}

std::string troublesome_text() {
  switch (below(4)) {
    case 0: return any_text(2, ",:;.-+=_/%${}[]()'\"\\ \t\r\n");
    case 1: return any_text(2, "0123456789af");
    case 2: return one_of({"", "-"}) + std::to_string(any_number());
    default: return any_text(2);
  }
}

}  // namespace

void for_random_inputs(const std::string& name, const std::function<bool()>& round, uint64_t cost) {
  const uint64_t seed = setting("FUZZ_SEED", 1);
  const uint64_t rounds = std::max<uint64_t>(setting("FUZZ_ROUNDS", 3000) / cost, 100);
  void* shared =
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(shared != MAP_FAILED);
  progress = static_cast<Progress*>(shared);
  engine.seed(seed);
  test::in_child([&] {
    for (; progress->rounds_done < rounds; ++progress->rounds_done) {
      progress->good_inputs += round() ? 1 : 0;
      exact_copies.clear();
    }
  });
  const Progress end = *progress;
  munmap(shared, sizeof(Progress));
  if (end.rounds_done < rounds) {
    FAIL(name << ": FUZZ_SEED=" << seed << " fails in round " << end.rounds_done + 1
              << ", on the input " << escaped({end.input.data(), end.input_size}));
  }
  printf("%s: %s inputs, %s of them good\n", name.c_str(), std::to_string(rounds).c_str(),
         std::to_string(end.good_inputs).c_str());
  fflush(stdout);
  CHECK(end.good_inputs > 0);
  CHECK(end.good_inputs < rounds);
}

std::string input(std::string bytes) {
  progress->input_size = bytes.copy(progress->input.data(), progress->input.size());
  return bytes;
}

std::string_view exact(const std::string& bytes) {
  if (bytes.empty()) return "";
  return {exact_copies.emplace_back(bytes.begin(), bytes.end()).data(), bytes.size()};
}

uint64_t below(uint64_t bound) {
  return engine() % bound;
}

uint64_t any_number() {
  constexpr int kWidths[] = {7, 8, 15, 16, 31, 32, 63};
  switch (below(4)) {
    case 0: return below(12);
    case 1: return (uint64_t{1} << one_of(kWidths)) + below(3) - 1;
    case 2: return UINT64_MAX - below(16);
    default: return engine() >> below(64);
  }
}

std::string any_text(size_t longest, std::string_view letters) {
  std::string text(below(longest + 1), '\0');
  for (char& letter : text)
    letter = letters.empty() ? static_cast<char>(engine()) : one_of(letters);
  return text;
}

std::string mutated_text(std::string text) {
  for (uint64_t left = below(4); left > 0; --left) {
    const size_t place = below(text.size() + 1);
    switch (below(8)) {
      case 0: text.resize(place); break;
      case 1: text.insert(place, text.substr(below(text.size() + 1), 40)); break;
      case 2: text.erase(place, 1 + below(3)); break;
      default: text.replace(place, below(2), troublesome_text());
    }
  }
  std::erase(text, '\0');
  return text;
}

std::string mutated_bytes(std::string bytes) {
  for (uint64_t left = below(4); left > 0 && !bytes.empty(); --left) {
    const size_t place = below(bytes.size());
    const uint64_t value = any_number();
    if (one_in(10)) {
      bytes.resize(place);
    } else {
      memcpy(&bytes[place], &value, std::min(size_t{1} << below(4), bytes.size() - place));
    }
  }
  return bytes;
}

Strings match(const std::string& text, const std::string& pattern) {
  static auto& compiled = *new std::map<std::string, regex_t>;  // never freed, nor are they
  const auto [entry, is_new] = compiled.try_emplace(pattern);
  regex_t& expression = entry->second;
  if (is_new) REQUIRE(regcomp(&expression, pattern.c_str(), REG_EXTENDED) == 0);
  std::vector<regmatch_t> spans(expression.re_nsub + 1);
  if (regexec(&expression, text.c_str(), spans.size(), spans.data(), 0) != 0) return {};
  Strings groups;
  for (const regmatch_t& span : spans) {
    groups.push_back(span.rm_so < 0 ? "" : text.substr(span.rm_so, span.rm_eo - span.rm_so));
  }
  return groups[0] == text ? groups : Strings();
}

Strings fields_of(const std::string& text, const std::string& separators) {
  Strings fields(1);
  for (const char letter : text) {
    if (separators.find(letter) == std::string::npos) {
      fields.back() += letter;
    } else {
      fields.emplace_back();
    }
  }
  return fields;
}

std::string joined(const Strings& parts, const std::string& separator) {
  std::string text;
  for (const std::string& part : parts) text += (&part == parts.data() ? "" : separator) + part;
  return text;
}

std::string trimmed(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string::npos) return "";
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

bool is_printable(std::string_view text) {
  return std::none_of(text.begin(), text.end(), [](unsigned char byte) {
    return (byte < ' ' && byte != '\n') || byte == 0x7f;
  });
}

}  // namespace fuzz
