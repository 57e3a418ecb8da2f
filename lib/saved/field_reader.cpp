#include "lib/saved/field_reader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/base/strings.h"
#include "lib/base/units.h"

namespace cudaprobe {
namespace {

constexpr size_t kMostBytesInMemory = 1024 * kMebibyte;
constexpr size_t kMostMissingListed = 10;

}  // namespace

std::string_view FieldReader::path_to(const Place* place) const {
  std::string_view path = place == nullptr ? "the file" : place->name;
  for (; place != nullptr && place->outer != nullptr; place = place->outer) {
    path = arena_.concat({place->outer->name, '.', path});
  }
  return path;
}

Error FieldReader::error(Pieces what) const {
  return json_.error({path_to(place_), ' ', arena_.concat(what)});
}

Status FieldReader::check_size(size_t item_count) {
  if (item_count > kMostSavedItems) return error({"has more than ", kMostSavedItems, " items"});
  if (++items_read_ % 4096 == 0 && arena_.size_bytes() > kMostBytesInMemory)
    return error({"takes too much memory"});
  return arena_.status();
}

void FieldReader::note_missing(const char* name) {
  if (unabsorbed_) return;
  const Place place{name, place_};
  unabsorbed_ = arena_.concat({"it lacks ", path_to(&place)});
}

Status FieldReader::read_fields(std::span<Slot> slots) {
  auto next = slots.begin();  // as they were written, each follows the last
  const auto read_member = [&](std::string_view key) -> Status {
    const auto has_key = [key](const Slot& each) { return each.name == key; };
    const auto slot =
        next != slots.end() && has_key(*next) ? next : std::ranges::find_if(slots, has_key);
    if (slot == slots.end())
      return error({"has a field \"", take(key, 100), "\" that its version does not have"});
    if (std::exchange(slot->is_present, true)) return error({"has ", slot->name, " twice"});
    next = slot + 1;
    const Place place{slot->name, place_};
    place_ = &place;
    const Status status = read_slot(*slot);
    place_ = place.outer;
    return status;
  };
  TRY(json_.read_object(read_member));
  for (const Slot& slot : slots) {
    if (slot.is_present) continue;
    if (slot.clear == nullptr || slot.tag == Tag::kOrNone) {
      note_missing(slot.name);
    } else if (!is_older_ && missing_.size() < kMostMissingListed) {
      const Place place{slot.name, place_};
      missing_.push(arena_, arena_.concat({"it lacks ", path_to(&place)}));
    }
  }
  return {};
}

Status FieldReader::read_slot(Slot& slot) {
  if (slot.clear == nullptr) return slot.read(*this, slot.field);
  if (json_.peek() == 'n') {
    TRY_LET(word, json_.read_word());
    return word == "null" ? Status() : error({"is \"", take(word, 100), "\", not null"});
  }
  // To empty one of these would state a fact.
  if (slot.tag == Tag::kOrNone) return slot.read(*this, slot.field);
  const std::optional<std::string_view> outside = std::exchange(unabsorbed_, std::nullopt);
  TRY(slot.read(*this, slot.field));
  if (unabsorbed_) {
    slot.clear(slot.field);
    if (missing_.size() < kMostMissingListed) missing_.push(arena_, *unabsorbed_);
  }
  unabsorbed_ = outside;
  return {};
}

Status FieldReader::read(bool& value) {
  const Result<std::string_view> word = json_.read_word();
  value = word && *word == "true";
  return value || (word && *word == "false") ? Status() : error({"is neither true nor false"});
}

Status FieldReader::read(double& value) {
  const Result<std::string_view> word = json_.read_word();
  value = parse_double(word ? *word : "").value_or(std::numeric_limits<double>::quiet_NaN());
  return !std::isnan(value) || (word && *word == "null") ? Status() : error({"is not a number"});
}

Result<uint64_t> FieldReader::read_integer(int64_t min, uint64_t max) {
  if (const Result<std::string_view> word = json_.read_word()) {
    if (const auto number = parse_integer<uint64_t>(*word); number && *number <= max)
      return *number;
    if (const auto number = parse_integer<int64_t>(*word);
        number && *number < 0 && *number >= min) {
      return static_cast<uint64_t>(*number);
    }
  }
  return error({"is not a whole number from ", min, " to ", max});
}

Result<int32_t> FieldReader::read_name(EnumNames names) {
  if (json_.peek() != '"') return error({"is not a name"});
  TRY_LET(name, json_.read_string());
  const EnumName* row = find_by_name(names, name);
  if (row == nullptr && name == kNoName) row = find_by_name(names, "");
  if (row == nullptr) return error({"cannot be \"", take(name, 100), '"'});
  return row->value;
}

Status FieldReader::read(std::string_view& text) {
  if (json_.peek() == '"') {
    TRY_LET(value, json_.read_string());
    text = arena_.copy(value);
    return {};
  }
  if (json_.peek() != '{') return error({"is not a text"});
  // Bytes that are not UTF-8.
  Text bytes;
  const auto read_member = [&](std::string_view key) -> Status {
    if (key != "hex" || !bytes.view().empty()) return error({"is not a text"});
    TRY_LET(digits, json_.read_string());
    for (; !digits.empty(); digits = drop(digits, 2)) {
      const auto byte =
          digits.size() >= 2 ? parse_integer<uint8_t>(take(digits, 2), 16) : std::nullopt;
      if (!byte) return error({"is not in pairs of hexadecimal digits"});
      bytes.append({static_cast<char>(*byte)});
    }
    return {};
  };
  TRY(json_.read_object(read_member));
  text = bytes.copy_to(arena_);
  return text.empty() ? error({"is not a text"}) : Status();
}

Status FieldReader::read(List<Attribute>& attributes) {
  int32_t number = 0;
  const auto read_member = [&](std::string_view key) -> Status {
    // As they were written, each follows the last.
    const bool is_next =
        number >= 0 && number < std::ssize(kAttributeKeys) && kAttributeKeys[number] == key;
    number = is_next ? number + 1 : attribute_number(key).value_or(0);
    if (number <= 0) return error({"has no key \"", take(key, 100), '"'});
    Attribute attribute{number};
    TRY(read(attribute.value));
    attributes.push(arena_, attribute);
    return check_size(attributes.size());
  };
  TRY(json_.read_object(read_member));
  std::ranges::sort(attributes, {}, &Attribute::number);
  const bool has_twins =
      std::ranges::adjacent_find(attributes, {}, &Attribute::number) != attributes.end();
  return has_twins ? error({"has a key twice"}) : Status();
}

}  // namespace cudaprobe
