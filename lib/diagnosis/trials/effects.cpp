#include "lib/diagnosis/trials/effects.h"

#include <algorithm>

#include "lib/base/sorted.h"

namespace cudaprobe {
namespace {

Stage last_stage_for(const Check& failed) {
  if (!failed.device) return Stage::kDriverInit;
  if (failed.route != Route::kNone) return Stage::kVectorAdd;
  return failed.stage == Stage::kDeviceQuery ? Stage::kDeviceQuery : Stage::kContext;
}

// Nothing is known against a path that the change brings in.
Variable with_value(Arena& arena, const Variable* before, std::string_view name,
                    std::string_view value) {
  Variable variable{name, value};
  if (before == nullptr) return variable;
  List<std::string_view> entries = loader_entries(arena, name, value);
  std::sort(entries.begin(), entries.end());
  for (const FaultyPath& faulty : before->faulty_paths) {
    if (faulty.path == value || sorted_contains(entries, faulty.path))
      variable.faulty_paths.push(arena, faulty);
  }
  return variable;
}

Environment changed(Arena& arena, const Environment& before, const List<VariableValue>& changes) {
  const auto stays = [&](std::string_view name) {
    return std::ranges::count(changes, name, &VariableValue::name) == 0;
  };
  Environment after = before;
  after.variables = {};
  after.other_names = {};
  for (const Variable& variable : before.variables) {
    if (stays(variable.name)) after.variables.push(arena, variable);
  }
  for (const std::string_view name : before.other_names) {
    if (stays(name)) after.other_names.push(arena, name);
  }
  for (const auto& [name, value] : changes) {
    if (value && find_variable_spec(name) != nullptr) {
      after.variables.push(arena, with_value(arena, before.find(name), name, *value));
    }
  }
  return after;
}

// The fix has taken those before it off the loader's path, or put it first.
DriverCopies with_chosen(Arena& arena, const DriverCopies& before, std::string_view path) {
  DriverCopies after;
  for (DriverCopy copy : before.all) {
    if (after.all.empty() && copy.path != path) continue;
    copy.is_chosen = after.all.empty();
    if (copy.is_chosen && !copy.found_by) copy.found_by = FoundBy::kLibraryPath;
    after.all.push(arena, copy);
  }
  return after;
}

void change(ProcessState& process, const Changes& changes) {
  for (const auto& [resource, value] : changes.limits) {
    (resource == Resource::kAddressSpace ? process.address_space_limit_bytes
                                         : process.open_file_limit) = value;
  }
  if (std::ranges::count(changes.variables, kSanitizerOptions, &VariableValue::name) != 0) {
    process.sanitizer_blocks_cuda_range = false;
  }
}

}  // namespace

TrialEffect effect_of(Arena& arena, const Digest& digest, const Check& failed, const Fix& fix) {
  const Facts& facts = digest.facts;
  return {.changes = changes_for(arena, *facts.environment, {}, fix),
          .library = fix.libcuda.empty() && facts.libcuda ? facts.libcuda->path : fix.libcuda,
          .stage = last_stage_for(failed),
          .route = failed.route,
          .gpu = failed.device ? device_id(arena, digest.devices[*failed.device]) : ""};
}

Digest digest_after(Arena& arena, const Digest& digest, const Fix& fix,
                    const TrialOutcome& outcome) {
  Digest after = digest;
  Facts& facts = after.facts;
  const Changes& changes = outcome.effect.changes;
  after.checks = outcome.checks;
  facts.environment = changed(arena, *facts.environment, changes.variables);
  if (facts.process) change(*facts.process, changes);
  if (!fix.libcuda.empty()) {
    facts.installation->libcuda = with_chosen(arena, facts.installation->libcuda, fix.libcuda);
    facts.libcuda = LibraryFile{fix.libcuda, FoundBy::kLibraryPath};
  }
  return after;
}

}  // namespace cudaprobe
