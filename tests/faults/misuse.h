// Calls a C function with good arguments, and then with each argument spoilt in turn.
#pragma once

#include <algorithm>
#include <cstring>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "cudaprobe.h"
#include "tests/support/test.h"

namespace test {

// What a spoilt argument must lead to. A function with no status refuses by giving NULL or zero.
enum class Expect { kRefusal, kSuccess, kEither };

// Each kind of argument has `good()`, and `spoil(attempt)`, which calls attempt(value, expect).

template <class T>
struct Pointer {
  T value;
  Expect if_null;

  T good() const { return value; }
  void spoil(auto attempt) const { attempt(T{}, if_null); }
};
template <class T>
Pointer<T> needed(T value) {
  return {value, Expect::kRefusal};
}
template <class T>
Pointer<T> optional(T value) {
  return {value, Expect::kSuccess};
}

// An index, an offset or a constant, of which the largest and the lowest value are never valid.
template <class T>
struct Number {
  T value;

  T good() const { return value; }
  void spoil(auto attempt) const {
    attempt(T{0}, Expect::kEither);
    attempt(std::numeric_limits<T>::max(), Expect::kRefusal);
    if (std::is_signed_v<T>) attempt(std::numeric_limits<T>::min(), Expect::kRefusal);
  }
};

// Zero is all that can be tried: a length that is too large is a lie that nobody can detect.
struct Length {
  size_t value;
  Expect if_zero;

  size_t good() const { return value; }
  void spoil(auto attempt) const { attempt(size_t{0}, if_zero); }
};

// A number of which every value is valid.
template <class T>
struct Any {
  T value;

  T good() const { return value; }
  void spoil(auto attempt) const {
    for (const T each : {T{0}, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()}) {
      attempt(each, Expect::kEither);
    }
  }
};

// Where a function puts what the caller will own.
template <class T>
class Out {
 public:
  explicit Out(void (*release)(T*), Expect if_null = Expect::kRefusal)
      : release_(release), if_null_(if_null) {}
  Out(const Out&) = delete;
  Out& operator=(const Out&) = delete;
  ~Out() { release_(made_); }

  T** good() const {
    release_(std::exchange(made_, nullptr));
    return &made_;
  }
  void spoil(auto attempt) const {
    good();
    attempt(static_cast<T**>(nullptr), if_null_);
  }

 private:
  void (*release_)(T*);
  Expect if_null_;
  mutable T* made_ = nullptr;
};

// A copy that ends where readable memory does. It lasts until the next call.
const void* before_guard_page(const std::string& bytes, size_t alignment);

template <class T>
struct Options {
  T value;
  Expect if_null = Expect::kSuccess;

  const T* good() const { return &value; }
  void spoil(auto attempt) const {
    const auto place = [&](std::string bytes, uint32_t size) {
      std::memcpy(bytes.data(), &size, sizeof size);
      return static_cast<const T*>(before_guard_page(bytes, alignof(T)));
    };
    const std::string whole(reinterpret_cast<const char*>(&value), sizeof value);
    attempt(static_cast<const T*>(nullptr), if_null);
    attempt(place(std::string(sizeof value, '\0'), 0), if_null);
    for (uint32_t size = 1; size < sizeof value; ++size) {
      INFO("size ", size);
      attempt(place(whole.substr(0, std::max(size, 4U)), size),
              size % 4 == 0 ? Expect::kEither : Expect::kRefusal);
    }
    attempt(place(whole, sizeof value), Expect::kSuccess);
    attempt(place(whole + std::string(64, '\0'), sizeof value + 64), Expect::kSuccess);
    attempt(place(whole + std::string(63, '\0') + "x", sizeof value + 64), Expect::kRefusal);
    attempt(place(whole, UINT32_MAX - 3), Expect::kRefusal);
  }
};

class Misuse {
 public:
  // For a function that returns a status, this supplies the last argument.
  template <class Result, class... Parameters, class... Arguments>
  void check(const char* name, Result (*function)(Parameters...), const Arguments&... arguments) {
    INFO(std::string(name));
    covered_.insert(name);
    const auto call = [&](Expect expect, auto... values) {
      ++calls_;
      if constexpr (sizeof...(Parameters) > sizeof...(Arguments)) {
        cudaprobe_error error;
        std::memset(&error, 0x55, sizeof error);
        check_status(function(values..., &error), error, expect);
      } else if constexpr (std::is_void_v<Result>) {
        function(values...);
      } else {
        const bool gave_nothing = function(values...) == Result{};
        if (expect != Expect::kEither) CHECK(gave_nothing == (expect == Expect::kRefusal));
      }
    };
    call(Expect::kSuccess, arguments.good()...);
    if constexpr (sizeof...(Parameters) > sizeof...(Arguments)) {
      CHECK(function(arguments.good()..., nullptr) == CUDAPROBE_OK);
    }
    spoil_each(call, std::index_sequence_for<Arguments...>(), arguments...);
  }

  // Fails if the header declares a function that was not checked.
  void finish() const;

 private:
  template <size_t... kIndex, class... Arguments>
  static void spoil_each(auto call, std::index_sequence<kIndex...> /*indices*/,
                         const Arguments&... arguments) {
    [[maybe_unused]] const auto spoil = [&](auto index, const auto& argument) {
      INFO("argument ", index.value);
      argument.spoil([&](auto value, Expect expect) {
        std::tuple values(arguments.good()...);
        std::get<decltype(index)::value>(values) = value;
        std::apply([&](auto... each) { call(expect, each...); }, values);
      });
    };
    (spoil(std::integral_constant<size_t, kIndex>(), arguments), ...);
  }

  static void check_status(cudaprobe_status status, const cudaprobe_error& error, Expect expect);

  std::set<std::string> covered_;
  long calls_ = 0;
};

}  // namespace test
