// A model of where glibc's dynamic loader looks for a library. It loads nothing.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lib/base/list.h"
#include "lib/elf/linkage.h"
#include "lib/host/libraries/candidate.h"
#include "lib/host/libraries/loader_cache.h"
#include "lib/host/system_files.h"

namespace cudaprobe {

struct SearchFolder {
  std::string_view path;  // absolute
  FoundBy found_by = FoundBy::kDefault;
  std::string_view named_by;
};

// Where one object's libraries are looked for.
struct SearchPath {
  List<SearchFolder> folders;  // ahead of the cache
  bool skips_default_folders = false;
  std::string_view asker;  // the object's path
};

class Loader {
 public:
  // The cache and the default folders are those of `interpreter`, or of the system's usual one if
  // that is empty. They are read under the root.
  Loader(const Host& host, ElfTarget target, std::string_view interpreter);

  // `chain` is the object that asks, the one that brought it in, and so on up to the executable.
  SearchPath search_path(Arena& arena, std::span<const Requester> chain,
                         std::string_view library_path) const;

  // A name with a slash in it is a path, and is not searched for.
  std::optional<Candidate> find(const SearchPath& path, std::string_view name);
  // Every file of this name within reach, once each, in the loader's order.
  List<Candidate> candidates(const SearchPath& path, std::string_view name);

 private:
  // Those whose sonames start with `prefix`. Their paths lack the root.
  List<CacheEntry> cache_entries(std::string_view prefix);

  // `visit` returns whether to go on.
  void search(const SearchPath& path, std::string_view name,
              Callback<bool(const Candidate&)> visit);
  std::string_view expand(Arena& arena, std::string_view text, std::string_view object_path) const;

  Arena& arena_;
  std::string_view root_;
  std::string_view folder_;  // the working one
  ElfTarget target_;
  std::string_view lib_token_;  // what $LIB stands for
  std::string_view cache_path_;
  List<std::string_view> default_folders_;
  std::optional<std::string_view> cache_;
};

}  // namespace cudaprobe
