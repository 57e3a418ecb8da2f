#include "lib/host/program/environment.h"

#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "lib/base/shell.h"
#include "lib/base/strings.h"
#include "lib/elf/symbols.h"
#include "lib/host/libraries/libraries.h"
#include "lib/host/program/privilege.h"
#include "lib/os/files.h"

namespace cudaprobe {
namespace {

using Fault = std::optional<PathFault>;

Fault folder_fault(Arena& arena, std::string_view path) {
  const auto status = file_status(arena, path);
  if (status) return status->is_folder() ? Fault() : PathFault::kNotFolder;
  // Behind a folder that we may not enter, nothing is known.
  return status.error().code == EACCES ? Fault() : PathFault::kMissing;
}

Fault write_fault(Arena& arena, std::string_view path) {
  return access(arena.c_string(path), W_OK) == 0 ? Fault() : PathFault::kNotWritable;
}

// The driver makes the folders that are missing.
Fault output_folder_fault(Arena& arena, std::string_view path) {
  if (path.size() >= PATH_MAX) return PathFault::kNotWritable;
  while (folder_fault(arena, path) == PathFault::kMissing && path != folder_name(path)) {
    path = folder_name(path);
  }
  const Fault fault = folder_fault(arena, path);
  return fault ? fault : write_fault(arena, path);
}

Fault output_file_fault(Arena& arena, std::string_view path) {
  if (const auto status = file_status(arena, path)) {
    return status->is_folder() ? PathFault::kNotWritable : write_fault(arena, path);
  }
  const std::string_view folder = folder_name(path);
  if (contains(folder, "%")) return {};  // a template, filled in by the driver
  return folder_fault(arena, folder) ? PathFault::kNotWritable : write_fault(arena, folder);
}

Fault library_fault(Arena& arena, std::string_view root, std::string_view path,
                    std::string_view entry_point) {
  if (!contains(path, "/")) {
    const auto found = find_library(arena, root, path);
    if (!found) return PathFault::kMissing;
    path = found->path;
  }
  if (!file_status(arena, path)) return PathFault::kMissing;
  const auto file = open_elf(arena, path);
  if (!file || file->elf.target() != kNativeTarget) return PathFault::kNotLibrary;
  if (file->elf.header().e_shoff == 0) return {};  // stripped of the table that would tell
  const auto defined = defines_symbol(file->elf, entry_point);
  return defined && !*defined ? PathFault::kNoEntryPoint : Fault();
}

Fault value_fault(Arena& arena, std::string_view root, const Variable& variable) {
  const std::string_view value = variable.value;
  if (value.empty()) return {};
  switch (variable.spec->form) {
    case Form::kFolder: return folder_fault(arena, value);
    case Form::kOutputFolder: return output_folder_fault(arena, value);
    case Form::kOutputFile:
      if (std::ranges::count(split(arena, variable.spec->accepts, ' '), value) != 0) return {};
      return output_file_fault(arena, value);
    case Form::kLibrary:
      return variable.is_on() ? library_fault(arena, root, value, variable.spec->accepts) : Fault();
    default: return {};
  }
}

List<FaultyPath> faulty_folders(Arena& arena, const List<std::string_view>& entries) {
  List<FaultyPath> faulty;
  for (const std::string_view entry : entries) {
    if (entry.empty() || contains(entry, "$")) continue;  // the loader expands $ORIGIN and $LIB
    if (const Fault fault = folder_fault(arena, entry)) faulty.push(arena, {entry, *fault});
  }
  return faulty;
}

List<FaultyPath> missing_preloads(Arena& arena, std::string_view root, std::string_view value) {
  List<FaultyPath> missing;
  for (const std::string_view entry : loader_entries(arena, kLdPreload, value)) {
    if (contains(entry, "$")) continue;
    const bool is_missing = contains(entry, "/") ? folder_fault(arena, entry) == PathFault::kMissing
                                                 : !find_library(arena, root, entry);
    if (is_missing) missing.push(arena, {entry, PathFault::kMissing});
  }
  return missing;
}

List<FaultyPath> faulty_program_folders(Arena& arena) {
  const char* path = heeded_value("PATH");
  List<std::string_view> entries;
  for (const std::string_view entry : split(arena, arena.copy(path == nullptr ? "" : path), ':')) {
    if (contains(entry, "cuda")) entries.push(arena, entry);
  }
  return faulty_folders(arena, entries);
}

// The driver reads many variables that are documented nowhere.
bool may_bear_on_cuda(std::string_view name) {
  const auto has_prefix = [name](std::string_view prefix) { return starts_with(name, prefix); };
  constexpr std::string_view kPrefixes[] = {"CUDA_", "NVIDIA_", "NV_", "__NV", "__CUDA", "CUPTI_"};
  return is_shell_name(name) && std::ranges::any_of(kPrefixes, has_prefix);
}

const Scheduler* find_scheduler() {
  for (const Scheduler& scheduler : kSchedulers) {
    if (getenv(scheduler.marker.data()) != nullptr) return &scheduler;
  }
  return nullptr;
}

void add_library_path(Arena& arena, Environment& environment) {
  const std::optional<std::string_view> value = startup_library_path(arena);
  const char* current = secure_getenv(kLdLibraryPath.data());
  environment.library_path_changed = value.value_or("") != (current == nullptr ? "" : current);
  if (!value) return;
  environment.variables.push(
      arena, {find_variable_spec(kLdLibraryPath), *value,
              faulty_folders(arena, loader_entries(arena, kLdLibraryPath, *value))});
}

}  // namespace

bool is_switched_on(const Switch& names) {
  const char* value = getenv(names.name.data());
  if (value == nullptr) value = getenv(names.older_name.data());
  return value != nullptr && std::string_view(value) == "1";
}

Environment read_environment(Arena& arena, std::string_view root) {
  Environment environment{.faulty_program_folders = faulty_program_folders(arena),
                          .scheduler = find_scheduler()};
  for (const VariableSpec& spec : variable_specs()) {
    const char* value = heeded_value(spec.name.data());
    const bool is_weighty = spec.role == Role::kSelection || spec.role == Role::kInjection;
    if (value == nullptr && is_weighty && getenv(spec.name.data()) != nullptr) {
      environment.withheld_names.push(arena, spec.name);
    }
    if (value == nullptr || spec.name == kLdLibraryPath) continue;
    Variable variable{&spec, arena.copy(value)};
    if (const Fault fault = value_fault(arena, root, variable)) {
      variable.faulty_paths.push(arena, {variable.value, *fault});
    }
    if (spec.name == kLdPreload) variable.faulty_paths = missing_preloads(arena, root, value);
    environment.variables.push(arena, variable);
  }
  add_library_path(arena, environment);
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    std::string_view text = *entry;
    const std::string_view name = next_field(text, '=');
    if (find_variable_spec(name) != nullptr || !is_heeded(name)) continue;
    if (may_bear_on_cuda(name) || find_near_miss(name) != nullptr) {
      environment.other_names.push(arena, arena.copy(name));
    }
  }
  return environment;
}

}  // namespace cudaprobe
