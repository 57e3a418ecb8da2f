// One table for each enum gives its names in both directions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

namespace cudaprobe {

struct EnumName {
  template <class Enum>
  constexpr EnumName(Enum enumerator, const char* text)
      : value(static_cast<int32_t>(enumerator)), name(text) {}

  int32_t value;
  const char* name;
};

using EnumNames = std::span<const EnumName>;

// Follows the enum, with a row such as {kPassed, "passed"} for each value.
#define ENUM_NAMES(Enum, ...)                           \
  inline EnumNames names_of(Enum) {                     \
    using enum Enum;                                    \
    static constexpr EnumName kNames[] = {__VA_ARGS__}; \
    return kNames;                                      \
  }

template <class Enum>
concept NamedEnum = requires(Enum value) {
  names_of(value);
};

// Both give null if the table has no such row.
const EnumName* find_by_value(EnumNames names, int32_t value);
const EnumName* find_by_name(EnumNames names, std::string_view name);

template <NamedEnum Enum>
bool is_named(Enum value) {
  return find_by_value(names_of(value), static_cast<int32_t>(value)) != nullptr;
}

// A string literal. It is empty for a number that is no value of the enum.
template <NamedEnum Enum>
std::string_view name_of(Enum value) {
  const EnumName* row = find_by_value(names_of(value), static_cast<int32_t>(value));
  return row == nullptr ? "" : row->name;
}

template <NamedEnum Enum>
std::optional<Enum> value_named(std::string_view name) {
  const EnumName* row = find_by_name(names_of(Enum()), name);
  if (row == nullptr) return std::nullopt;
  return static_cast<Enum>(row->value);
}

}  // namespace cudaprobe
