// What the environment of a process holds for CUDA.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/enum_names.h"
#include "lib/base/list.h"
#include "lib/model/fields.h"
#include "lib/model/program/variables.h"

namespace cudaprobe {

enum class PathFault : int32_t { kMissing, kNotFolder, kNotWritable, kNotLibrary, kNoEntryPoint };
ENUM_NAMES(PathFault, {kMissing, "missing"}, {kNotFolder, "not-folder"},
           {kNotWritable, "not-writable"}, {kNotLibrary, "not-library"},
           {kNoEntryPoint, "no-entry-point"})

struct FaultyPath {
  std::string_view path;
  PathFault fault = PathFault::kMissing;
  FIELDS(FIELD(path), FIELD(fault))
};

struct Variable {
  std::string_view name;  // one that has a spec
  std::string_view value;
  List<FaultyPath> faulty_paths;  // among those that the value names
  FIELDS(VERBATIM(name), FIELD(value), FIELD(faulty_paths))

  const VariableSpec& spec() const { return *find_variable_spec(name); }
  bool is_on() const { return !value.empty() && value != "0" && value != "none"; }
};

struct Environment {
  List<Variable> variables;  // the known ones that are set
  // Others that CUDA may read or that resemble a known one. Their values are never kept.
  List<std::string_view> other_names;
  // Set, and of consequence to CUDA, but kept from the workers of a privileged process.
  List<std::string_view> withheld_names;
  List<FaultyPath> faulty_program_folders;  // entries of PATH that mention CUDA
  std::string_view scheduler_marker;        // the variable that gave one away, or empty
  // The process has changed LD_LIBRARY_PATH since it started. The value above is the one from the
  // start, which is the only one that the loader knows.
  bool library_path_changed = false;
  FIELDS(FIELD(variables), FIELD(other_names), VERBATIM(withheld_names),
         FIELD(faulty_program_folders), VERBATIM(scheduler_marker), FIELD(library_path_changed))

  bool has_only_known_variables() const {
    return variables.find([](const Variable& each) {
      return find_variable_spec(each.name) == nullptr;
    }) == nullptr;
  }

  const Scheduler* scheduler() const { return find_scheduler(scheduler_marker); }  // or null

  const Variable* find(std::string_view name) const {
    return variables.find([name](const Variable& each) { return each.name == name; });
  }
  // The one that decides, or null.
  const Variable* find(const Switch& names) const {
    const Variable* variable = find(names.name);
    return variable != nullptr ? variable : find(names.older_name);
  }

  std::string_view value_of(std::string_view name) const {
    const Variable* variable = find(name);
    return variable == nullptr ? "" : variable->value;
  }
};

// The entries of LD_LIBRARY_PATH or LD_PRELOAD, split as the loader splits them.
List<std::string_view> loader_entries(Arena& arena, std::string_view name, std::string_view value);

}  // namespace cudaprobe
