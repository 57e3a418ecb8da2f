// Text from outside, made safe for a terminal.
#pragma once

#include <cstdio>
#include <string_view>

namespace cudaprobe::cli {

// Control characters and bytes that are not UTF-8 become visible escapes, apart from those in
// `kept`.
void put_printable(std::string_view text, FILE* stream, std::string_view kept = "");

}  // namespace cudaprobe::cli
