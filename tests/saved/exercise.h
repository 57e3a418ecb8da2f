// What must hold for any bytes at all. The seeded test and the coverage-guided fuzzer share it.
#pragma once

#include <string_view>

namespace fuzz {

// Replays the file, renders it in every format, and saves it, also anonymously. Returns whether it
// was accepted. If a property fails, it says which and aborts.
bool exercise_saved_file(std::string_view file);

}  // namespace fuzz
