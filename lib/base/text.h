// A growing text that owns its memory.
#pragma once

#include <cstddef>
#include <string_view>

#include "lib/base/arena.h"
#include "lib/base/piece.h"
#include "lib/base/result.h"

namespace cudaprobe {

enum class Color : char { kRed = '1', kGreen = '2', kYellow = '3', kCyan = '6' };

// Like an arena, it remembers that memory ran out, so the caller checks once at the end.
class Text {
 public:
  Text() = default;
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;
  ~Text();

  // The bytes as they are.
  void append(Pieces pieces);

  // For terminals: control characters and bytes that are not UTF-8 become visible escapes.
  void append_printable(Pieces pieces);
  // The same, and a newline.
  void line(Pieces pieces);
  // Printable too, and plain unless colours are enabled. No pad_to may follow on the line.
  void append_colored(Color color, Pieces pieces);
  void enable_colors() { has_colors_ = true; }
  // Spaces up to this column of the current line, counted in bytes.
  void pad_to(size_t column);

  std::string_view view() const { return {data_, size_}; }
  void clear() { size_ = 0; }
  void mark_failed() { failed_ = true; }
  Status status() const { return failed_ ? Status(out_of_memory()) : Status(); }

  // If this text ran out of memory, so has the arena.
  std::string_view copy_to(Arena& arena) const;

  // Gives up the text as a C string, for free().
  Result<char*> release();

 private:
  void append_bytes(std::string_view bytes);

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  bool failed_ = false;
  bool has_colors_ = false;
};

}  // namespace cudaprobe
