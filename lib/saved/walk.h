// Visits all that a struct holds, by the lists of fields.
#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>

#include "lib/model/fields.h"

namespace cudaprobe {

// Calls visit(value, name, tag), and then does the same for each field, item or content of the
// value. An item has the name and the tag of its list.
// NOLINTBEGIN(misc-no-recursion): over the types, none of which holds itself
template <class T, class Visit>
void walk(T& value, Visit&& visit, const char* name = "", Tag tag = Tag::kPlain) {
  using Plain = std::remove_const_t<T>;
  visit(value, name, tag);
  if constexpr (HasFields<Plain>) {
    value.visit_fields([&visit](const char* field_name, auto& field, Tag field_tag) {
      walk(field, visit, field_name, field_tag);
    });
  } else if constexpr (requires { value.has_value(); }) {
    if (value) walk(*value, visit, name, tag);
  } else if constexpr (std::is_class_v<Plain> && !std::same_as<Plain, std::string_view>) {
    for (auto& item : value) walk(item, visit, name, tag);
  }
}
// NOLINTEND(misc-no-recursion)

}  // namespace cudaprobe
