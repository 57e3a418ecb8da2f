// Where the CLI's words go.
#pragma once

#include <cerrno>
#include <cstdio>
#include <initializer_list>
#include <string_view>

#include "lib/base/arena.h"
#include "lib/base/callback.h"
#include "lib/base/result.h"

namespace cudaprobe::cli {

using Parts = std::initializer_list<std::string_view>;

// Makes a closed pipe or a size limit an error, not a silent death. The writers below call it.
void survive_failed_writes();

// One line on standard error. Control characters are escaped, since the parts may be anyone's.
void complain(Parts message);

// Writes to standard output if `path` is null or "-". A regular file is replaced all at once, so
// that a reader never sees half of it and a failure leaves the old one. Says why if it fails.
[[nodiscard]] bool write_output(const char* path, Parts content);

// The file that writing to `path` replaces or makes: where its symbolic links lead, if it is one.
std::string_view follow_links(Arena& arena, std::string_view path);

// Content that is too long to hold, and so writes itself.
using WriteContent = Callback<Status(int descriptor)>;

// As write_output.
[[nodiscard]] bool stream_output(const char* path, WriteContent write_content);

// The same for what `print` puts on stdout through stdio.
template <class Print>
[[nodiscard]] bool print_output(const Print& print) {
  const auto print_and_flush = [&print](int /*descriptor*/) {
    print();
    return fflush(stdout) == 0 && ferror(stdout) == 0 ? Status() : system_error(errno, {"stdout"});
  };
  return stream_output(nullptr, print_and_flush);
}

}  // namespace cudaprobe::cli
