#include "lib/model/fix.h"

#include "lib/base/shell.h"
#include "lib/base/sorted.h"
#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

using Value = std::optional<std::string_view>;

// `dropped` is sorted.
Value edited_list(Arena& arena, std::string_view name, Value value, Value first,
                  const List<std::string_view>& dropped) {
  List<std::string_view> entries;
  if (first) entries.push(arena, *first);
  for (const std::string_view entry : loader_entries(arena, name, value.value_or(""))) {
    if (entry != first && !sorted_contains(dropped, entry)) entries.push(arena, entry);
  }
  const std::string_view list = join(arena, entries, ":");
  return list.empty() ? Value() : list;
}

}  // namespace

Value edited_value(Arena& arena, const Environment& environment, std::span<const Edit> edits,
                   std::string_view name) {
  const Variable* variable = environment.find(name);
  Value value = variable == nullptr ? Value() : variable->value;
  List<std::string_view> dropped;  // a run of them takes one pass over the list
  for (const Edit& edit : edits) {
    if (edit.name != name) continue;
    switch (edit.kind) {
      case Edit::kDropEntry: insert_sorted(arena, dropped, edit.value); continue;
      case Edit::kSet: value = edit.value; break;
      case Edit::kUnset: value.reset(); break;
      case Edit::kPrependEntry: value = edited_list(arena, name, value, edit.value, dropped); break;
    }
    dropped = {};
  }
  return dropped.empty() ? value : edited_list(arena, name, value, std::nullopt, dropped);
}

List<std::string_view> edited_names(Arena& arena, std::span<const Edit> edits) {
  List<std::string_view> names;
  for (const Edit& edit : edits) {
    if (std::ranges::count(names, edit.name) == 0) names.push(arena, edit.name);
  }
  return names;
}

std::string_view shell_commands(Arena& arena, const Environment& environment,
                                std::span<const Edit> earlier, std::span<const Edit> edits) {
  List<Edit> all;
  all.push_all(arena, earlier);
  all.push_all(arena, edits);
  List<std::string_view> commands;
  for (const std::string_view name : edited_names(arena, edits)) {
    const Value value = edited_value(arena, environment, all, name);
    commands.push(arena, value ? arena.concat({"export ", name, '=', shell_word(arena, *value)})
                               : arena.concat({"unset ", name}));
  }
  return join(arena, commands, "; ");
}

}  // namespace cudaprobe
