#include "lib/base/piece.h"

#include <cstdio>

namespace cudaprobe {

Piece::Piece(Fixed number) {
  print("%.*f", number.decimals, number.value);
}

Piece::Piece(General number) {
  print("%.*g", 15, number.value);
}

Piece::Piece(ZeroPadded number) {
  const char* format = number.base == 16 ? "%0*llx" : number.base == 8 ? "%0*llo" : "%0*llu";
  snprintf(buffer_.data(), buffer_.size(), format, number.width,
           static_cast<unsigned long long>(number.value));
  text_ = buffer_.data();
}

void Piece::print(const char* format, int precision, double value) {
  snprintf(buffer_.data(), buffer_.size(), format, precision, value);
  // The host's locale may write a comma for the point, or a character of several bytes.
  size_t size = 0;
  for (const char each : std::string_view(buffer_.data())) {
    if ((each >= '0' && each <= '9') || (each >= 'a' && each <= 'z') || each == '-' ||
        each == '+') {
      buffer_[size++] = each;
    } else if (size == 0 || buffer_[size - 1] != '.') {
      buffer_[size++] = '.';
    }
  }
  text_ = {buffer_.data(), size};
}

}  // namespace cudaprobe
