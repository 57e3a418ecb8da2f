#include "lib/base/text.h"

#include <algorithm>
#include <cstdlib>

#include "lib/base/printable.h"

namespace cudaprobe {

Text::~Text() {
  free(data_);
}

void Text::append_bytes(std::string_view bytes) {
  if (failed_) return;
  if (bytes.size() > capacity_ - size_) {
    const size_t capacity = 2 * (size_ + bytes.size()) + 256;
    auto* grown = static_cast<char*>(realloc(data_, capacity));
    if (grown == nullptr) {
      failed_ = true;
      return;
    }
    data_ = grown;
    capacity_ = capacity;
  }
  std::copy(bytes.begin(), bytes.end(), data_ + size_);
  size_ += bytes.size();
}

void Text::append(Pieces pieces) {
  for (const Piece& piece : pieces) append_bytes(piece.text());
}

void Text::append_printable(Pieces pieces) {
  for (const Piece& piece : pieces) {
    for_each_printable(piece.text(), [this](std::string_view shown) { append_bytes(shown); });
  }
}

void Text::line(Pieces pieces) {
  append_printable(pieces);
  append_bytes("\n");
}

void Text::append_colored(Color color, Pieces pieces) {
  if (has_colors_) append({"\x1b[1;3", static_cast<char>(color), 'm'});
  append_printable(pieces);
  if (has_colors_) append_bytes("\x1b[0m");
}

void Text::pad_to(size_t column) {
  const size_t line_start = view().rfind('\n') + 1;  // npos + 1 is 0
  for (size_t at = size_ - line_start; at < column; ++at) append_bytes(" ");
}

std::string_view Text::copy_to(Arena& arena) const {
  if (failed_) arena.mark_failed();
  return arena.copy(view());
}

Result<char*> Text::release() {
  append({'\0'});
  TRY(status());
  size_ = 0;
  capacity_ = 0;
  return std::exchange(data_, nullptr);
}

}  // namespace cudaprobe
