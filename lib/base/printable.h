// Which text from outside may be shown as it is.
#pragma once

#include <cstdint>
#include <string_view>

#include "lib/base/callback.h"

namespace cudaprobe {

// Of a well-formed character, as first_utf8_character gives it.
uint32_t code_point(std::string_view character);

// False for an empty one, and for those that steer a terminal, end a line or reorder the text.
bool is_printable_character(std::string_view character);

// Visits each printable character, and an escape such as "\x1b" for each other byte.
void for_each_printable(std::string_view text, Callback<void(std::string_view)> visit);

}  // namespace cudaprobe
