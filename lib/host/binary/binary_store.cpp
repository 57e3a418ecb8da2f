#include "lib/host/binary/binary_store.h"

#include "lib/base/scratch_arena.h"
#include "lib/base/sorted.h"

namespace cudaprobe {

Result<StoredFile*> BinaryStore::get(std::string_view path) {
  ScratchArena scratch(arena_);
  TRY_LET(opened, open_regular_file(scratch, path));
  const Entry* known = std::lower_bound(entries_.begin(), entries_.end(), Entry{opened.id});
  if (known != entries_.end() && known->id == opened.id) return known->file;

  const std::span<StoredFile> made = arena_.make_array<StoredFile>(1);
  TRY(arena_.status());
  StoredFile& file = made[0];
  file.id = opened.id;
  file.number = entries_.size() + 1;
  file.path = arena_.copy(path);
  if (const Result<BinaryFile> content = read_binary_file(arena_, opened.bytes, path)) {
    file.content = *content;
  } else if (content.error().status == CUDAPROBE_ERROR_OUT_OF_MEMORY) {
    arena_.mark_failed();
  } else {
    arena_.mark_failed(content.error().code);  // if a thin archive's member got no descriptor
    file.problem = arena_.copy(content.error().message);
  }
  insert_sorted(arena_, entries_, {file.id, &file});
  return &file;
}

bool BinaryStore::exports(StoredFile& file, std::string_view cuda_symbol) {
  if (!file.cuda_exports) {
    List<std::string_view> names;
    const Result<OpenElf> opened = open_elf(arena_, file.path);
    // What cannot be listed is not known to be absent.
    if (!opened || opened->elf.header().e_shoff == 0 ||
        !add_cuda_symbols(arena_, opened->elf, SymbolKind::kDefined, names)) {
      return true;
    }
    file.cuda_exports = names;
  }
  return sorted_contains(*file.cuda_exports, cuda_symbol);
}

}  // namespace cudaprobe
