// Fills structs from JSON, by their lists of fields.
//
// An optional that is absent counts as not observed. Any other field has no value that would be
// safe in its place, so without it the nearest optional around it counts as not observed.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "lib/base/json_reader.h"
#include "lib/saved/saved.h"

namespace cudaprobe {

class FieldReader {
 public:
  // In a file of an older version, optionals may rightly be absent.
  FieldReader(Arena& arena, std::string_view text, bool is_older = false)
      : arena_(arena), json_(text), is_older_(is_older) {}

  // Lines such as "it lacks observation.machine.module.loaded", for the first few.
  const List<std::string_view>& missing() const { return missing_; }
  // The same for one that no optional has absorbed.
  std::optional<std::string_view> fatally_missing() const { return unabsorbed_; }

  Status read(bool& value);
  Status read(double& value);
  Status read(std::string_view& text);
  Status read(List<Attribute>& attributes);

  template <std::integral Integer>
  Status read(Integer& value) {
    using Limits = std::numeric_limits<Integer>;
    TRY_LET(bits, read_integer(Limits::min(), Limits::max()));
    value = static_cast<Integer>(bits);
    return {};
  }

  template <NamedEnum Enum>
  Status read(Enum& value) {
    TRY_LET(number, read_name(names_of(value)));
    value = static_cast<Enum>(number);
    return {};
  }

  template <class T>
  Status read(List<T>& items) {
    return json_.read_array([&]() -> Status {
      T item{};
      TRY(read(item));
      items.push(arena_, item);
      return check_size(items.size());
    });
  }

  template <HasFields T>
  Status read(T& value) {
    std::array<Slot, kMostFields> slots;
    size_t count = 0;
    value.visit_fields([&](const char* name, auto& field, Tag tag) {
      slots[count++] = slot_for(name, field, tag);
    });
    return read_fields({slots.data(), count});
  }

 private:
  static constexpr size_t kMostFields = 24;

  struct Slot {
    const char* name;
    void* field;
    Status (*read)(FieldReader&, void* field);
    void (*clear)(void* field);  // null unless it is an optional
    Tag tag;
    bool is_present;
  };

  struct Place {
    const char* name;
    const Place* outer;
  };

  template <class T>
  static Slot slot_for(const char* name, T& field, Tag tag) {
    return {name,
            &field,
            [](FieldReader& self, void* each) { return self.read(*static_cast<T*>(each)); },
            nullptr,
            tag,
            false};
  }

  template <class T>
  static Slot slot_for(const char* name, std::optional<T>& field, Tag tag) {
    return {name,
            &field,
            [](FieldReader& self, void* each) {
              return self.read(*(*static_cast<std::optional<T>*>(each) = T{}));
            },
            [](void* each) { static_cast<std::optional<T>*>(each)->reset(); },
            tag,
            false};
  }

  Status read_fields(std::span<Slot> slots);
  Status read_slot(Slot& slot);
  Result<uint64_t> read_integer(int64_t min, uint64_t max);
  Result<int32_t> read_name(EnumNames names);
  Status check_size(size_t item_count);
  void note_missing(const char* name);
  std::string_view path_to(const Place* place) const;
  Error error(Pieces what) const;

  Arena& arena_;
  JsonReader json_;
  bool is_older_;
  size_t items_read_ = 0;
  const Place* place_ = nullptr;
  List<std::string_view> missing_;
  std::optional<std::string_view> unabsorbed_;
};

}  // namespace cudaprobe
