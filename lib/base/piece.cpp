#include "lib/base/piece.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "lib/base/strings.h"

namespace cudaprobe {

Piece::Piece(Fixed number) {
  print("%.*f", number.decimals, number.value);
}

Piece::Piece(General number) {
  print("%.*g", 15, number.value);
}

Piece::Piece(Exact number) {
  for (int digits = 15; digits <= 17; ++digits) {
    print("%.*g", digits, number.value);
    if (parse_double(text_) == number.value) break;
  }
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

std::optional<double> parse_double(std::string_view text) {
  // strtod wants the point of the host's locale, so 1.25e3 is given to it as 125e1.
  const std::string_view mantissa = take(text, text.find_first_of("eE"));
  std::string_view power = mantissa == text ? "0" : drop(text, mantissa.size() + 1);
  if (starts_with(power, "+") && !starts_with(power, "+-")) power.remove_prefix(1);
  const std::optional<int16_t> exponent = parse_integer<int16_t>(power);
  std::string_view fraction = mantissa;
  const std::string_view whole = next_field(fraction, '.');
  const std::string_view digits = drop(whole, starts_with(whole, "-") ? 1 : 0);
  std::array<char, 80> plain{};
  if (!exponent || digits.empty() || leading_digits(digits) != digits ||
      leading_digits(fraction) != fraction || mantissa.size() > 64) {
    return std::nullopt;
  }
  char* end = std::ranges::copy(fraction, std::ranges::copy(whole, plain.begin()).out).out;
  *end++ = 'e';
  std::to_chars(end, plain.end(), *exponent - std::ssize(fraction));
  const double value = strtod(plain.data(), nullptr);
  if (!std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace cudaprobe
