#include "tools/cli/printable.h"

#include <clocale>
#include <cwchar>
#include <cwctype>

namespace cudaprobe::cli {
namespace {

// The size of the printable character that `text` starts with, or 0.
size_t printable_size(std::string_view text) {
  // iswprint passes these, which reorder the text around them.
  constexpr std::wstring_view kBidirectional =
      L"\x61c\x200e\x200f\x202a\x202b\x202d\x202e\x202c\x2066\x2067\x2068\x2069";
  wchar_t character = 0;
  mbstate_t state{};
  const size_t size = mbrtowc(&character, text.data(), text.size(), &state);
  const bool is_printable = size <= text.size() && iswprint(static_cast<wint_t>(character)) != 0 &&
                            kBidirectional.find(character) == std::wstring_view::npos;
  return is_printable ? size : 0;
}

}  // namespace

void put_printable(std::string_view text, FILE* stream, std::string_view kept) {
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t previous = uselocale(utf8);
  while (!text.empty()) {
    size_t run = 0;
    for (size_t size = 1; size > 0 && run < text.size(); run += size) {
      const bool is_kept = kept.find(text[run]) != std::string_view::npos;
      size = is_kept ? 1 : printable_size({&text[run], text.size() - run});
    }
    fwrite(text.data(), 1, run, stream);
    if (run < text.size()) fprintf(stream, "\\x%02x", static_cast<unsigned char>(text[run++]));
    text.remove_prefix(run);
  }
  uselocale(previous);
  if (utf8 != nullptr) freelocale(utf8);
}

}  // namespace cudaprobe::cli
