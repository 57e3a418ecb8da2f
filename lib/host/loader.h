// A model of where glibc's dynamic loader looks for a library. It loads nothing.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lib/base/list.h"
#include "lib/elf/linkage.h"
#include "lib/host/loader_cache.h"
#include "lib/model/facts.h"

namespace cudaprobe {

// Why the loader would go on past a file that has the right name.
enum class PassedOver {
  kNo,
  kOtherArchitecture,
  kUnreadable,
  kMissing,   // a link that leads nowhere, or an entry of a stale cache
  kNotTried,  // the cache has an earlier entry, or a loop of links ended this list of folders
};

std::string_view name_of(PassedOver reason);

struct Candidate {
  LibraryFile file;
  std::string_view named_by;  // the object whose RPATH or RUNPATH leads to it
  PassedOver passed_over = PassedOver::kNo;
  std::string_view defect;  // why loading it would fail, such as "an empty file"
  FileId id;                // zero if the file is missing
};

// The one that the loader would take, or null. It shadows those after it.
const Candidate* chosen_candidate(const List<Candidate>& candidates);

// An executable or a shared object that asks for libraries.
struct Requester {
  std::string_view path;  // absolute; its folder is $ORIGIN
  Linkage linkage;
};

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

// Without resolving links, as the loader would not.
std::string_view absolute_path(Arena& arena, std::string_view path);

class Loader {
 public:
  // The cache and the default folders are those of `interpreter`, or of the system's usual one if
  // that is empty. They are read under `root`.
  Loader(Arena& arena, std::string_view root, ElfTarget target, std::string_view interpreter);

  // `chain` is the object that asks, the one that brought it in, and so on up to the executable.
  SearchPath search_path(Arena& arena, std::span<const Requester> chain,
                         std::string_view library_path) const;

  // A name with a slash in it is a path, and is not searched for.
  std::optional<Candidate> find(const SearchPath& path, std::string_view name);
  // Every file of this name within reach, once each, in the loader's order.
  List<Candidate> candidates(const SearchPath& path, std::string_view name);

  // Those whose sonames start with `prefix`. Their paths lack the root.
  List<CacheEntry> cache_entries(std::string_view prefix);

 private:
  // `visit` returns whether to go on.
  void search(const SearchPath& path, std::string_view name,
              Callback<bool(const Candidate&)> visit);
  std::string_view expand(Arena& arena, std::string_view text, std::string_view object_path) const;

  Arena& arena_;
  std::string_view root_;
  ElfTarget target_;
  std::string_view lib_token_;  // what $LIB stands for
  std::string_view cache_path_;
  List<std::string_view> default_folders_;
  std::optional<std::string_view> cache_;
};

// The path at which the processor's ABI puts glibc's loader.
std::string_view usual_interpreter(ElfTarget target);

}  // namespace cudaprobe
