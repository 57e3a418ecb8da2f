// The entry points for libFuzzer. The script beside this file builds and runs it.
#include <cstddef>
#include <cstdint>

#include "tests/saved/exercise.h"
#include "tests/saved/mutation.h"

namespace {

std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Returns the size, which is 0 if it does not fit.
size_t put(const std::string& text, uint8_t* data, size_t room) {
  return text.size() > room ? 0 : text.copy(reinterpret_cast<char*>(data), room);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fuzz::exercise_saved_file(text_of(data, size));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  const std::string_view file = text_of(data, size);
  const size_t changed =
      seed % 4 == 0 ? 0 : put(fuzz::mutated_saved_file(file, file, seed), data, room);
  return changed != 0 ? changed : LLVMFuzzerMutate(data, size, room);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* donor,
                                            size_t donor_size, uint8_t* out, size_t room,
                                            unsigned seed) {
  return put(fuzz::mutated_saved_file(text_of(data, size), text_of(donor, donor_size), seed), out,
             room);
}
// NOLINTEND(readability-identifier-naming)
