// Bounded reads from a file. Nothing is mapped, so a file that shrinks gives an error, not SIGBUS.
#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string_view>

#include "lib/base/arena.h"
#include "lib/base/callback.h"
#include "lib/base/result.h"
#include "lib/os/files.h"

namespace cudaprobe {

// The longest text that is read from a file, such as an RPATH.
constexpr size_t kMaxFileTextBytes = size_t{256} << 10;

// For content that breaks its format, or a limit. The message does not name the file.
Error malformed(Pieces what);

// A part of an open file. It borrows the descriptor.
class FileRange {
 public:
  FileRange() = default;
  FileRange(int descriptor, uint64_t size) : descriptor_(descriptor), size_(size) {}

  uint64_t size() const { return size_; }
  // `what` names the part in the error, if it reaches past the end.
  Result<FileRange> slice(uint64_t offset, uint64_t size, std::string_view what) const;

  bool starts_with(std::string_view magic) const;
  Status read_into(uint64_t offset, std::span<std::byte> buffer) const;
  Result<std::string_view> read_all(Arena& arena, size_t limit_bytes) const;
  // The text from this offset up to a NUL.
  Result<std::string_view> read_text(Arena& arena, uint64_t offset) const;

  template <class T>
  Result<T> read(uint64_t offset) const {
    T value{};
    TRY(read_into(offset, std::as_writable_bytes(std::span(&value, 1))));
    return value;
  }

  // Visits the range as a table of T, in constant memory, up to the first error.
  template <class T>
  Status for_each(Callback<Status(const T&)> visit) const {
    std::array<T, 4096 / sizeof(T)> batch{};
    const uint64_t count = size_ / sizeof(T);
    for (uint64_t done = 0; done < count; done += batch.size()) {
      const std::span<T> items(batch.data(), std::min<uint64_t>(batch.size(), count - done));
      TRY(read_into(done * sizeof(T), std::as_writable_bytes(items)));
      for (const T& item : items) TRY(visit(item));
    }
    return {};
  }

 private:
  int descriptor_ = -1;
  uint64_t start_ = 0;
  uint64_t size_ = 0;
};

struct RegularFile {
  Descriptor descriptor;
  FileId id;
  FileRange bytes;
};

// Refuses a folder, a pipe or a device without opening it.
Result<RegularFile> open_regular_file(Arena& arena, std::string_view path);

}  // namespace cudaprobe
