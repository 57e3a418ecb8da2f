// Findings that many files share, said once with a few of those files as evidence.
#pragma once

#include <algorithm>

#include "lib/base/scratch_arena.h"
#include "lib/diagnosis/finding_id.h"

namespace cudaprobe {

class FindingGroups {
 public:
  struct Group {
    Finding finding;
    std::string_view key;
    bool is_new = true;  // then the caller words its summary and fix
    bool has_more_evidence = false;
  };

  explicit FindingGroups(Arena& arena) : arena_(arena) {}

  // The findings that are opened from now on are about this file first.
  void turn_to(std::string_view file) { file_ = file; }

  // Valid until the next call.
  Group& open(FindingId id, std::string_view key, std::optional<size_t> device = {}) {
    for (Group& group : groups_) {
      if (group.key != key || !has_id(group.finding, id) || group.finding.device != device)
        continue;
      group.is_new = false;
      return group;
    }
    Group opened{id.finding(device), key};
    opened.finding.scope_name = file_;
    groups_.push(arena_, opened);
    return arena_.status() ? groups_[groups_.size() - 1] : spare_;
  }

  void add_evidence(Group& group, Pieces pieces) {
    ScratchArena scratch(arena_);
    const std::string_view line = scratch.concat(pieces);
    List<std::string_view>& evidence = group.finding.evidence;
    if (std::ranges::count(evidence, line) > 0) return;
    if (evidence.size() < kMaxEvidence) {
      evidence.push(arena_, arena_.copy(line));
    } else {
      group.has_more_evidence = true;
    }
  }

  // The most severe first, and otherwise in the order in which they were opened.
  List<Finding> findings() {
    List<Finding> all;
    for (const Severity severity : kGravestFirst) {
      for (Group& group : groups_) {
        if (group.finding.severity != severity) continue;
        if (group.has_more_evidence) group.finding.evidence.push(arena_, "and more");
        all.push(arena_, group.finding);
      }
    }
    return all;
  }

 private:
  static constexpr size_t kMaxEvidence = 10;

  Arena& arena_;
  std::string_view file_;
  List<Group> groups_;
  Group spare_;  // takes the writes once memory has run out
};

}  // namespace cudaprobe
