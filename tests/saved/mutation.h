// Changes to a saved file that keep its form, so that they get past the reader to the rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fuzz {

// Swaps a few values for extremes, other names or those of `donor`, and drops, repeats or adds
// items. Empty unless both files are complete ones that replay accepts.
std::string mutated_saved_file(std::string_view file, std::string_view donor, uint64_t seed);

}  // namespace fuzz
