// Seeded property tests. FUZZ_SEED and FUZZ_ROUNDS choose other inputs, and more of them.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>

#include "tests/support/test.h"

namespace fuzz {

using test::Strings;

// Runs `round` FUZZ_ROUNDS / `cost` times, in a child, so that even a crash names the seed and the
// input. `round` returns whether its input was a good one: some must be, and some must not.
void for_random_inputs(const std::string& name, const std::function<bool()>& round,
                       uint64_t cost = 1);

// Makes `bytes` the input that a failure shows.
std::string input(std::string bytes);

// A copy with no NUL after it, so that a sanitizer sees a read past the end. It lasts for the
// round.
std::string_view exact(const std::string& bytes);

uint64_t below(uint64_t bound);
inline bool one_in(uint64_t count) {
  return below(count) == 0;
}
template <class Items>
auto one_of(const Items& items) {
  return items[below(std::size(items))];
}
inline std::string one_of(std::initializer_list<std::string> items) {
  return items.begin()[below(items.size())];
}

// Often at the edge of a type's range.
uint64_t any_number();
// Up to this many of `letters`, or of all bytes.
std::string any_text(size_t longest, std::string_view letters = {});

// Both make up to three edits, and at times none. The first adds no NUL, as suits a C string.
std::string mutated_text(std::string text);
std::string mutated_bytes(std::string bytes);

// The whole text against a POSIX extended expression: the match and its groups, or nothing.
Strings match(const std::string& text, const std::string& pattern);
inline bool matches(const std::string& text, const std::string& pattern) {
  return !match(text, pattern).empty();
}

Strings fields_of(const std::string& text, const std::string& separators);
std::string joined(const Strings& parts, const std::string& separator);
std::string trimmed(const std::string& text);

template <class Views>
Strings strings_of(const Views& views) {
  return {views.begin(), views.end()};
}

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Whether it has no control character but the newline.
bool is_printable(std::string_view text);

}  // namespace fuzz
