// What an executable or a shared object tells the dynamic loader.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lib/base/list.h"
#include "lib/elf/elf_file.h"
#include "lib/model/libraries/library_file.h"

namespace cudaprobe {

constexpr size_t kMaxNeededLibraries = 1024;

Result<Linkage> read_linkage(Arena& arena, const ElfFile& elf);

// Notes what one entry of a dynamic section says. `text_at` reads the object's string table.
Status add_dynamic_entry(Arena& arena, Linkage& linkage, const Elf64_Dyn& entry,
                         Callback<Result<std::string_view>(uint64_t)> text_at);

}  // namespace cudaprobe
