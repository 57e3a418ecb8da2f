// Which copy of libcuda would do, and how to make the loader take it.
#pragma once

#include "lib/model/digest.h"
#include "lib/model/fix.h"

namespace cudaprobe {

// What libcuda's version must fit. Empty if unknown, and on WSL2 and Jetson, which number theirs
// in other ways.
std::string_view module_version(const Facts& facts);

bool is_compat(const Facts& facts, const DriverCopy& copy);
bool is_native_under_wsl(const Facts& facts, const DriverCopy& copy);
// Whether a library that is newer than the module claims to work with it.
bool may_run_forward(const DriverCopy& copy, std::string_view module);
// Whether nothing that can be seen in the file speaks against it.
bool could_work(const Facts& facts, const DriverCopy& copy);

// Among those that this process does not get. Null if none belongs to the loaded module.
const DriverCopy* best_other_libcuda(const Facts& facts);

// Takes what comes before `wanted` off the loader's path, or else puts `wanted` first.
Fix fix_to_get(Arena& arena, const DriverCopies& copies, const DriverCopy& wanted);
Fix fix_for_libcuda(Arena& arena, const DriverCopies& copies, const DriverCopy& wanted);

// "/usr/lib/libcuda.so.1 (580.95.05, through the loader's cache)"
std::string_view describe_copy(Arena& arena, const DriverCopy& copy);

}  // namespace cudaprobe
