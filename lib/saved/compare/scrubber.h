// Takes out of texts what would tell like machines apart: UUIDs, PCI addresses, home folders, and
// the names of hosts and users.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "lib/saved/anonymizer.h"
#include "lib/saved/compare/compare.h"

namespace cudaprobe::comparing {

class Scrubber {
 public:
  Scrubber(Arena& arena, std::span<const ComparedReport> reports);

  // `text` must last as long as the arena, in which the result lives.
  std::string_view scrub(size_t report, std::string_view text);

 private:
  struct Known {
    std::string_view text;
    std::string_view scrubbed;
  };

  std::string_view without_card_names(size_t report, std::string_view text);
  std::string_view without_people(size_t report, std::string_view text);

  Arena& arena_;
  std::span<const ComparedReport> reports_;
  std::span<std::optional<Anonymizer>> anonymizers_;  // by report, made when first needed
  // A hash table. With it, a path that holds one user's name reads the same in another's report.
  std::span<List<Known>> known_;
};

// As sysfs spells it.
bool is_pci_address(std::string_view text);

}  // namespace cudaprobe::comparing
