// Errors as values.
#pragma once

#include <optional>
#include <utility>

#include "cudaprobe.h"
#include "lib/base/piece.h"

namespace cudaprobe {

// The public error itself: making one allocates nothing, so it cannot fail.
using Error = cudaprobe_error;

// The message is made printable, and loses its middle if it does not fit.
Error make_error(cudaprobe_status status, Pieces message);
// The same status, library and code.
Error reworded(const Error& error, Pieces message);
Error invalid_argument(Pieces message);
Error out_of_memory();
Error cancelled();
// "<what>: <the text for errno `code`>".
Error system_error(int code, Pieces what);

template <class T>
class [[nodiscard]] Result {
 public:
  // NOLINTBEGIN(google-explicit-constructor): so that `return value;` and `return error;` work
  Result(T&& value) : value_(std::move(value)) {}
  Result(const T& value) : value_(value) {}
  Result(const Error& error) : error_(error) {}
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return value_.has_value(); }
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  const Error& error() const { return *error_; }

 private:
  std::optional<T> value_;
  std::optional<Error> error_;
};

// Success, as `{}`, or an error.
class [[nodiscard]] Status {
 public:
  // With a defaulted one, every `return {}` would zero the room for the error.
  Status() {}                                    // NOLINT(modernize-use-equals-default)
  Status(const Error& error) : error_(error) {}  // NOLINT(google-explicit-constructor)

  explicit operator bool() const { return !error_.has_value(); }
  const Error& error() const { return *error_; }

 private:
  std::optional<Error> error_;
};

// Marks a status as dropped on purpose, as in a destructor.
inline void ignore(const Status& /*status*/) {}

}  // namespace cudaprobe

// Returns the error of a Status or Result to the caller.
#define TRY(...)                                                         \
  do {                                                                   \
    if (const auto& tried = (__VA_ARGS__); !tried) return tried.error(); \
  } while (false)

// The same, and otherwise declares `name` as the Result's value.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared
#define TRY_LET(name, ...)                          \
  auto name##_result = (__VA_ARGS__);               \
  if (!name##_result) return name##_result.error(); \
  auto& name = *name##_result
// NOLINTEND(bugprone-macro-parentheses)
