// The bytes that a host and its worker exchange. Both ends are the same release on the same
// machine, so numbers keep their native form and nothing is tagged.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>

#include "lib/base/arena.h"
#include "lib/base/enum_names.h"
#include "lib/base/list.h"
#include "lib/base/text.h"
#include "lib/model/fields.h"

namespace cudaprobe {

template <class T>
concept WireScalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class WireWriter {
 public:
  explicit WireWriter(Text& out) : out_(out) {}

  template <WireScalar T>
  void write(const T& value) {
    out_.append({std::string_view(reinterpret_cast<const char*>(&value), sizeof value)});
  }
  void write(std::string_view text) {
    write(text.size());
    out_.append({text});
  }
  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }
  template <class T>
  void write(const List<T>& items) {
    write(items.size());
    for (const T& item : items) write(item);
  }
  template <HasFields T>
  void write(const T& value) {
    value.visit_fields([this](const char*, const auto& field, Tag) { this->write(field); });
  }

 private:
  Text& out_;
};

// Distrusts its input: a driver may have scribbled on the worker. What it reads lives in the arena.
class WireReader {
 public:
  WireReader(Arena& arena, std::string_view bytes) : arena_(arena), rest_(bytes) {}

  template <WireScalar T>
  void read(T& value) {
    const std::string_view bytes = next_bytes(sizeof value);
    if (!failed_) memcpy(&value, bytes.data(), sizeof value);
    if constexpr (std::is_enum_v<T>) failed_ = failed_ || !is_named(value);
  }
  void read(bool& value) { value = next<uint8_t>() != 0; }
  void read(std::string_view& text) { text = arena_.copy(next_bytes(next<size_t>())); }
  template <class T>
  void read(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }
  template <class T>
  void read(List<T>& items) {
    for (auto left = next<size_t>(); left > 0 && !failed_; --left) items.push(arena_, next<T>());
  }
  template <HasFields T>
  void read(T& value) {
    value.visit_fields([this](const char*, auto& field, Tag) { this->read(field); });
  }

  bool is_complete() const { return !failed_ && rest_.empty(); }

 private:
  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }
  std::string_view next_bytes(size_t count) {
    failed_ = failed_ || count > rest_.size();
    if (failed_) return {};
    const std::string_view bytes(rest_.data(), count);
    rest_.remove_prefix(count);
    return bytes;
  }

  Arena& arena_;
  std::string_view rest_;
  bool failed_ = false;
};

template <class T>
void encode(Text& out, const T& value) {
  WireWriter(out).write(value);
}

// Nothing unless the bytes are exactly one T.
template <class T>
std::optional<T> decode(Arena& arena, std::string_view bytes) {
  T value{};
  WireReader reader(arena, bytes);
  reader.read(value);
  if (!reader.is_complete()) return std::nullopt;
  return value;
}

}  // namespace cudaprobe
