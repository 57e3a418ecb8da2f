#include "lib/base/shell.h"

#include <algorithm>

#include "lib/base/strings.h"
#include "lib/base/text.h"

namespace cudaprobe {
namespace {

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_name_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

bool needs_no_quotes(char letter) {
  return is_name_letter(letter) ||
         std::string_view("+,-./:@").find(letter) != std::string_view::npos;
}

bool is_printable(char letter) {
  return letter >= ' ' && letter <= '~';
}

}  // namespace

std::string_view shell_word(Arena& arena, std::string_view text) {
  if (!text.empty() && std::all_of(text.begin(), text.end(), needs_no_quotes)) return text;
  const bool escapes = !std::all_of(text.begin(), text.end(), is_printable);
  Text word;
  word.append({escapes ? "$'" : "'"});
  for (const char letter : text) {
    if (escapes && (!is_printable(letter) || letter == '\'' || letter == '\\')) {
      word.append({"\\x", ZeroPadded{static_cast<unsigned char>(letter), 2, 16}});
    } else if (letter == '\'') {
      word.append({"'\\''"});
    } else {
      word.append({letter});
    }
  }
  word.append({'\''});
  return word.copy_to(arena);
}

bool is_shell_name(std::string_view name) {
  return !name.empty() && !is_digit(name.front()) &&
         std::all_of(name.begin(), name.end(), is_name_letter);
}

}  // namespace cudaprobe
