// The shape of each type follows from its list of fields.
#include "lib/saved/compare/part.h"

#include <algorithm>

#include "lib/base/strings.h"
#include "lib/saved/compare/wording.h"

namespace cudaprobe::comparing {
namespace {

// NOLINTBEGIN(misc-no-recursion): over the types, none of which holds itself
template <class T>
constexpr bool kIsList = false;
template <class T>
constexpr bool kIsList<List<T>> = true;
template <class T>
constexpr bool kIsOptional = false;
template <class T>
constexpr bool kIsOptional<std::optional<T>> = true;

template <class T>
concept Scalar = std::is_arithmetic_v<T> || NamedEnum<T> || std::is_same_v<T, std::string_view>;

// A list of these is one value, and not a tree.
template <class T>
concept Word = Scalar<T> || std::is_same_v<T, Image>;

template <class T>
const Shape* shape_of();

template <class T>
bool is_same(const T& left, const T& right) {
  if constexpr (Word<T>) {
    return left == right;
  } else if constexpr (kIsOptional<T>) {
    return left && right ? is_same(*left, *right) : !left && !right;
  } else if constexpr (kIsList<T>) {
    return std::ranges::equal(left, right,
                              [](auto& one, auto& other) { return is_same(one, other); });
  } else if constexpr (std::is_same_v<T, Attribute>) {
    return left.number == right.number && (left.value == right.value || is_location(left));
  } else {
    return false;
  }
}

template <class T>
std::optional<std::string_view> describe(const Reading& reading, const Part& part, const T& value) {
  Arena& arena = reading.arena;
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "yes" : "no";
  } else if constexpr (std::is_integral_v<T>) {
    return integer_text(arena, part.key.name, static_cast<uint64_t>(value), std::is_signed_v<T>);
  } else if constexpr (NamedEnum<T>) {
    return name_of(value).empty() ? kNoName : name_of(value);
  } else if constexpr (requires { text_of(reading, part, value); }) {
    return text_of(reading, part, value);
  } else if constexpr (kIsOptional<T>) {
    if (value) return describe(reading, part, *value);
    return part.tag == Tag::kOrNone ? std::optional(kNoName) : std::nullopt;

  } else if constexpr (requires { requires Word<std::ranges::range_value_t<T>>; }) {
    List<std::string_view> words;
    for (const auto& item : value) words.push(arena, *describe(reading, part, item));
    std::ranges::sort(words);
    return words.empty() ? "(none)" : join(arena, words, ", ");
  } else {
    return kPresent;
  }
}

// Empty if the first field is no name. Items with one name are matched in their order.
template <class T>
std::string_view first_name(const Reading& reading, const T& value) {
  std::optional<std::string_view> name;
  if constexpr (std::is_same_v<T, std::string_view>) {
    name = reading.scrubber.scrub(reading.report, value);
  } else if constexpr (NamedEnum<T>) {
    name = name_of(value);
  } else if constexpr (HasFields<T>) {
    value.visit_fields([&](const char*, const auto& field, Tag) {
      if (!name) name = first_name(reading, field);
    });
  }
  return name.value_or("");
}

template <class T>
Key key_for(const Reading& reading, size_t index, const T& item) {
  if constexpr (requires { key_of(reading, index, item); }) {
    return key_of(reading, index, item);
  } else {
    return {.name = first_name(reading, item)};
  }
}

template <class Owner, class T>
void add_field(const Reading& reading, const Owner& owner, const char* name, T& field, Tag tag,
               List<Part>& children) {
  // Which fixes were tried follows from the findings, and a check's key already names its GPU.
  if constexpr (!std::is_same_v<T, List<TrialOutcome>>) {
    if constexpr (std::is_same_v<Owner, Check>) {
      if (static_cast<void*>(&field) == &owner.device) return;
    }
    Key key{.name = name};
    if constexpr (std::is_same_v<T, Node>) {
      if (!field.path.empty()) key = key_of(reading, 0, field);
    }
    if (tag != Tag::kIdentity) children.push(reading.arena, {key, tag, &field, shape_of<T>()});
  }
}

template <class T>
void add_children(const Reading& reading, T& value, List<Part>& children) {
  Arena& arena = reading.arena;
  if constexpr (kIsOptional<T>) {
    if (value) add_children(reading, *value, children);
  } else if constexpr (std::is_same_v<T, Saved>) {
    add_field(reading, value, "request", value.request, Tag::kPlain, children);
    add_field(reading, value, "observation", value.observation, Tag::kPlain, children);
  } else if constexpr (HasFields<T>) {
    value.visit_fields([&](const char* name, auto& field, Tag tag) {
      add_field(reading, value, name, field, tag, children);
    });
  } else if constexpr (std::is_same_v<T, List<Attribute>>) {
    for (Attribute& each : value) {
      const Key key{.name = attribute_key(arena, each.number), .absent = nullptr};
      if (!is_location(each))
        children.push(arena, {key, Tag::kPlain, &each.value, shape_of<int32_t>()});
    }
  } else if constexpr (kIsList<T> && !std::is_same_v<T, List<Peer>>) {
    using Item = std::ranges::range_value_t<T>;
    if constexpr (!Word<Item>) {
      for (size_t i = 0; i < value.size(); ++i) {
        children.push(arena,
                      {key_for(reading, i, value[i]), Tag::kPlain, &value[i], shape_of<Item>(), i});
      }
    }
  }
}

template <class T>
void move_item(Arena& arena, T& from, size_t index, T& to) {
  if constexpr (kIsList<T>) {
    if (index >= from.size()) return;
    const size_t place = std::min(index, to.size());
    T longer;
    longer.push_all(arena, {to.begin(), place});
    longer.push(arena, from[index]);
    longer.push_all(arena, {to.begin() + place, to.end()});
    T shorter;
    shorter.push_all(arena, {from.begin(), index});
    shorter.push_all(arena, {from.begin() + index + 1, from.end()});
    to = longer;
    from = shorter;
  }
}

template <class T>
const Shape* shape_of() {
  static constexpr Shape kShape = {
      .is_same =
          [](const void* left, const void* right) {
            return is_same(*static_cast<const T*>(left), *static_cast<const T*>(right));
          },
      .text =
          [](const Reading& reading, const Part& part) {
            return describe(reading, part, *static_cast<const T*>(part.data));
          },
      .add_children =
          [](const Reading& reading, const Part& part, List<Part>& children) {
            add_children(reading, *static_cast<T*>(part.data), children);
          },
      .clone = [](Arena& arena, const void* value) -> void* {
        const std::span<T> room = arena.make_array<T>(1);
        return room.empty() ? nullptr : &(room[0] = *static_cast<const T*>(value));
      },
      .assign = [](void* to,
                   const void* from) { *static_cast<T*>(to) = *static_cast<const T*>(from); },
      .move_item =
          [](Arena& arena, void* from, size_t index, void* to) {
            move_item(arena, *static_cast<T*>(from), index, *static_cast<T*>(to));
          }};
  return &kShape;
}
// NOLINTEND(misc-no-recursion)

}  // namespace

Part root_of(Saved& saved) {
  return {.data = &saved, .shape = shape_of<Saved>()};
}

}  // namespace cudaprobe::comparing
