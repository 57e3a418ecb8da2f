// The files that one inspection has read, each once however many names lead to it.
#pragma once

#include <optional>
#include <string_view>

#include "lib/elf/binary_file.h"

namespace cudaprobe {

struct StoredFile {
  FileId id;
  size_t number = 0;         // from 1, in the order of reading
  std::string_view path;     // the first name that led to it
  std::string_view problem;  // why it is unreadable
  BinaryFile content;
  std::optional<List<std::string_view>> cuda_exports;  // read when first wanted
  bool is_reported = false;
};

class BinaryStore {
 public:
  explicit BinaryStore(Arena& arena) : arena_(arena) {}

  // Fails only if the file cannot be opened. What it returns lives as long as the arena.
  Result<StoredFile*> get(std::string_view path);
  bool exports(StoredFile& file, std::string_view cuda_symbol);

 private:
  struct Entry {
    FileId id;
    StoredFile* file = nullptr;
    bool operator==(const Entry& other) const { return id == other.id; }
    bool operator<(const Entry& other) const { return id < other.id; }
  };

  Arena& arena_;
  List<Entry> entries_;  // sorted
};

}  // namespace cudaprobe
