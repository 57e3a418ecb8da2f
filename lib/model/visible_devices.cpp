#include "lib/model/visible_devices.h"

#include <algorithm>
#include <cstdint>

#include "lib/base/strings.h"
#include "lib/model/device.h"

namespace cudaprobe {
namespace {

constexpr size_t kUuidPrefixSize = 4;  // "GPU-" or "MIG-"
// No machine comes near it, and it keeps the search for duplicates quick.
constexpr size_t kMostEntriesRead = 128;

bool looks_like_uuid(std::string_view text) {
  return (starts_with(text, "GPU-") || starts_with(text, "MIG-")) && text.size() > kUuidPrefixSize;
}

// Like strtol, cut to 32 bits: spaces, a sign, digits, and anything after them.
MaskEntry read_number(std::string_view text, const std::optional<MaskTargets>& targets) {
  std::string_view rest = trim(text);
  const bool negative = starts_with(rest, "-");
  if (negative || starts_with(rest, "+")) rest.remove_prefix(1);
  const std::string_view digits = leading_digits(rest);
  if (digits.empty()) return {text, Reading::kMalformed};
  const auto number = static_cast<int32_t>(parse_integer<uint64_t>(digits).value_or(UINT64_MAX));
  if (number < 0 || (negative && number != 0)) return {text, Reading::kNoSuchGpu};
  const auto gpu = static_cast<size_t>(number);
  if (targets && gpu >= targets->gpu_count) return {text, Reading::kNoSuchGpu};
  return {text, Reading::kSelects, gpu, drop(rest, digits.size())};
}

// Hyphens do not count, nor does what follows a whole UUID.
bool starts_uuid(std::string_view prefix, std::string_view uuid) {
  if (uuid.empty()) return false;
  while (true) {
    prefix = drop(prefix, prefix.find_first_not_of('-'));
    uuid = drop(uuid, uuid.find_first_not_of('-'));
    if (prefix.empty() || uuid.empty()) return true;
    if (!equal_ignoring_case(take(prefix, 1), take(uuid, 1))) return false;
    prefix.remove_prefix(1);
    uuid.remove_prefix(1);
  }
}

MaskEntry match_uuid(std::string_view text, const List<std::string_view>& uuids) {
  MaskEntry entry{text, Reading::kNoSuchGpu};
  for (size_t i = 0; i < uuids.size(); ++i) {
    if (!starts_uuid(text, uuids[i])) continue;
    if (entry.gpu) return {text, Reading::kAmbiguous};
    entry = {text, Reading::kSelects, i};
  }
  const bool some_unknown =
      uuids.find([](std::string_view uuid) { return uuid.empty(); }) != nullptr;
  if (!entry.gpu && some_unknown) entry.reading = Reading::kSelects;
  return entry;
}

MaskEntry read_uuid(std::string_view text, const std::optional<MaskTargets>& targets) {
  if (!targets) return {text, Reading::kSelects};
  if (starts_with(text, "GPU-")) return match_uuid(text, targets->uuids);
  // The older form, MIG-GPU-<uuid>/<instance>/<compute instance>, is not looked up.
  if (!targets->mig_uuids || (contains(text, "/") && !targets->mig_uuids->empty())) {
    return {text, Reading::kSelects};
  }
  MaskEntry entry = match_uuid(text, *targets->mig_uuids);
  entry.gpu.reset();  // an instance is not one of the GPUs
  return entry;
}

bool selects_the_same(const MaskEntry& left, const MaskEntry& right) {
  return left.gpu ? left.gpu == right.gpu : left.text == right.text;
}

std::string_view repaired_entry(Arena& arena, std::string_view word) {
  for (const std::string_view noise : {"device=", "cuda:", "gpu:"}) {
    if (equal_ignoring_case(take(word, noise.size()), noise)) word.remove_prefix(noise.size());
  }
  for (const std::string_view kind : {"GPU-", "MIG-"}) {
    if (equal_ignoring_case(take(word, kUuidPrefixSize), kind)) {
      return arena.concat({kind, drop(word, kUuidPrefixSize)});
    }
  }
  if (leading_digits(word) == word) return word;
  const bool is_bare_uuid = word.size() >= 8 && has_only(word, kUuidLetters);
  return is_bare_uuid ? arena.concat({"GPU-", word}) : "?";
}

}  // namespace

const MaskEntry* Mask::end_of_list() const {
  return entries.find([](const MaskEntry& entry) { return entry.reading != Reading::kSelects; });
}

bool Mask::has_duplicate() const {
  return end_of_list() != nullptr && end_of_list()->reading == Reading::kDuplicate;
}

size_t Mask::visible_count() const {
  if (has_duplicate()) return 0;
  return end_of_list() == nullptr ? entries.size() : entries.index_of(*end_of_list());
}

Mask read_mask(Arena& arena, std::string_view value, const std::optional<MaskTargets>& targets) {
  Mask mask;
  const bool by_uuid = looks_like_uuid(value);
  bool ended = false;
  for (const std::string_view text : split(arena, value, ',')) {
    if (mask.entries.size() == kMostEntriesRead) break;
    MaskEntry entry{text};
    if (!ended) {
      entry = looks_like_uuid(text) ? read_uuid(text, targets) : read_number(text, targets);
      if (entry.reading != Reading::kMalformed && looks_like_uuid(text) != by_uuid) {
        entry = {text, Reading::kOtherKind};
      }
      const auto same = [&](const MaskEntry& earlier) { return selects_the_same(earlier, entry); };
      if (entry.reading == Reading::kSelects && mask.entries.find(same) != nullptr) {
        entry.reading = Reading::kDuplicate;
      }
      ended = entry.reading != Reading::kSelects;
    }
    mask.entries.push(arena, entry);
  }
  return mask;
}

std::optional<std::string_view> repaired_mask(Arena& arena, std::string_view value,
                                              const std::optional<MaskTargets>& targets) {
  constexpr std::string_view kBetweenEntries = ",; \t\r\n\"'[]()";
  List<std::string_view> words;
  for (size_t count = 0; count < kMostEntriesRead; ++count) {
    value = drop(value, value.find_first_not_of(kBetweenEntries));
    const std::string_view word = take(value, value.find_first_of(kBetweenEntries));
    if (word.empty()) break;
    value.remove_prefix(word.size());
    // Keeps an entry only if the list is still good with it.
    const std::string_view entry = repaired_entry(arena, word);
    const std::string_view longer =
        words.empty() ? entry : arena.concat({join(arena, words, ","), ',', entry});
    const Mask mask = read_mask(arena, longer, targets);
    if (mask.end_of_list() == nullptr) words.push(arena, entry);
  }
  if (words.empty()) return std::nullopt;
  return join(arena, words, ",");
}

}  // namespace cudaprobe
