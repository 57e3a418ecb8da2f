// Reads JSON from front to back, and builds no tree. Errors say on which line they are.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/callback.h"
#include "lib/base/text.h"

namespace cudaprobe {

class JsonReader {
 public:
  explicit JsonReader(std::string_view text) : text_(text), rest_(text) {}

  // The first character of the next value, or NUL at the end.
  char peek();

  // Each callback must read or skip one value. The key lasts until a string has been read.
  Status read_object(Callback<Status(std::string_view key)> read_member);
  Status read_array(Callback<Status()> read_item);
  // Lasts until the next string or key.
  Result<std::string_view> read_string();
  // A number, true, false or null, as it is written.
  Result<std::string_view> read_word();
  Status skip_value();
  Status expect_end();

  // "line 12: ...", or that the text is cut short if this is its end.
  Error error(Pieces what) const;

 private:
  static constexpr size_t kMaxDepth = 32;

  bool consume(char expected);
  Status read_items(char open, char close, Callback<Status()> read_item);
  Result<std::string_view> read_unusual_string();
  Status read_escape();
  std::optional<uint32_t> read_code_unit();

  std::string_view text_;
  std::string_view rest_;
  Text unescaped_;
  size_t depth_ = 0;
};

}  // namespace cudaprobe
