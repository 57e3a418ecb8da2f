// A file that has the name of a wanted library, and what the loader would make of it.
#pragma once

#include <string_view>

#include "lib/base/enum_names.h"
#include "lib/base/list.h"
#include "lib/elf/elf_file.h"
#include "lib/model/libraries/library_file.h"

namespace cudaprobe {

// Why the loader would go on past a file that has the right name.
enum class PassedOver {
  kNo,
  kOtherArchitecture,
  kUnreadable,
  kMissing,   // a link that leads nowhere, or an entry of a stale cache
  kNotTried,  // the cache has an earlier entry, or a loop of links ended this list of folders
};
ENUM_NAMES(PassedOver, {kNo, ""}, {kOtherArchitecture, "built for another processor"},
           {kUnreadable, "not readable by this user"}, {kMissing, "leads to no file"},
           {kNotTried, "never tried by the loader"})

struct Candidate {
  LibraryFile file;
  std::string_view named_by;  // the object whose RPATH or RUNPATH leads to it
  PassedOver passed_over = PassedOver::kNo;
  std::string_view defect;  // why loading it would fail, such as "an empty file"
  FileId id;                // zero if the file is missing
};

// The one that the loader would take, or null. It shadows those after it.
const Candidate* chosen_candidate(const List<Candidate>& candidates);

struct Examined {
  Candidate candidate;
  bool is_link_loop = false;
};

// Fills in the rest of a candidate from its file.
Examined examine(Arena& arena, ElfTarget target, Candidate candidate);

}  // namespace cudaprobe
