// All that `inspect` wants to know of one file by itself, whatever its kind.
#pragma once

#include <string_view>

#include "lib/elf/linkage.h"
#include "lib/elf/symbols.h"
#include "lib/elf/versions.h"
#include "lib/model/binary/inspection.h"

namespace cudaprobe {

constexpr size_t kMaxCudaSymbols = 65'536;

struct BinaryFile {
  BinaryKind kind = BinaryKind::kUnreadable;
  ElfTarget target = kNativeTarget;
  Linkage linkage;
  SymbolVersions versions;
  GpuCode code;
  List<std::string_view> cuda_imports;  // sorted; for an archive, those that no member defines
};

// `path` is where the bytes came from. The error's message does not repeat it.
Result<BinaryFile> read_binary_file(Arena& arena, const FileRange& bytes, std::string_view path);

// Adds to the sorted `names` the symbols that look like those of NVIDIA's libraries.
Status add_cuda_symbols(Arena& arena, const ElfFile& elf, SymbolKind kind,
                        List<std::string_view>& names);

}  // namespace cudaprobe
