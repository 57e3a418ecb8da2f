// The whole catalogue, and how rules name a row of it.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "lib/base/strings.h"
#include "lib/diagnosis/catalogue/binary.h"
#include "lib/diagnosis/catalogue/check.h"
#include "lib/diagnosis/catalogue/cupti.h"
#include "lib/diagnosis/catalogue/environment.h"
#include "lib/diagnosis/catalogue/finding_kind.h"
#include "lib/diagnosis/catalogue/gpu.h"
#include "lib/diagnosis/catalogue/health.h"
#include "lib/diagnosis/catalogue/library.h"
#include "lib/diagnosis/catalogue/machine.h"
#include "lib/diagnosis/catalogue/need.h"
#include "lib/diagnosis/catalogue/nvrtc.h"
#include "lib/diagnosis/catalogue/process.h"

namespace cudaprobe {

inline constexpr std::span<const FindingKind> kFindingTables[] = {
    findings::kMachineFindings, findings::kGpuFindings,     findings::kHealthFindings,
    findings::kProcessFindings, findings::kLibraryFindings, findings::kEnvironmentFindings,
    findings::kNvrtcFindings,   findings::kCuptiFindings,   findings::kNeedFindings,
    findings::kCheckFindings,   findings::kBinaryFindings,
};

// Null if there is none.
constexpr const FindingKind* find_finding_kind(std::string_view id) {
  for (const std::span<const FindingKind> table : kFindingTables) {
    for (const FindingKind& kind : table) {
      if (kind.id == id) return &kind;
    }
  }
  return nullptr;
}

// An id that is not in the catalogue does not compile.
class FindingId {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  consteval FindingId(const char* id) : FindingId(*find_finding_kind(id)) {}

  constexpr const FindingKind& kind() const { return *kind_; }
  bool operator==(const FindingId&) const = default;

 private:
  explicit constexpr FindingId(const FindingKind& kind) : kind_(&kind) {}

  const FindingKind* kind_;
};

inline bool has_id(const Finding& finding, FindingId id) {
  return finding.id == id.kind().id;
}

// The start of one or more ids. One that starts none does not compile.
class IdPrefix {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  consteval IdPrefix(const char* text) : text_(text) {
    const auto is_match = [this](const FindingKind& kind) { return kind.id.find(text_) == 0; };
    const std::span<const FindingKind>* table = kFindingTables;
    while (std::ranges::none_of(*table, is_match)) ++table;
  }

  bool matches(const Finding& finding) const { return starts_with(finding.id, text_); }

 private:
  std::string_view text_;
};

}  // namespace cudaprobe
