// The variables of lib/model/program/variables.h, each judged by its value.
#include "lib/base/strings.h"
#include "lib/diagnosis/rules.h"

namespace cudaprobe {
namespace {

bool is_within(const VariableSpec& spec, std::string_view text) {
  const auto number = parse_integer<int64_t>(text);
  return number && *number >= spec.min && *number <= spec.max;
}

bool is_memory_limit(std::string_view limit) {
  if (next_field(limit, '=').empty()) return false;
  const std::string_view digits = leading_digits(limit);
  const std::string_view unit = drop(limit, digits.size());
  return !digits.empty() && (unit == "M" || unit == "MB" || unit == "G" || unit == "GB");
}

// What the value should have been, or nothing if it is fine.
std::optional<std::string_view> unmet_form(Arena& arena, const Variable& variable) {
  const VariableSpec& spec = variable.spec();
  std::string_view value = variable.value;
  switch (spec.form) {
    case Form::kChoice: {
      const List<std::string_view> choices = split(arena, spec.accepts, ' ');
      if (std::ranges::count(choices, value) != 0) return std::nullopt;
      return arena.concat({"one of ", join(arena, choices, ", ")});
    }
    case Form::kInteger:
      if (is_within(spec, value)) return std::nullopt;
      if (spec.max == kUnbounded) return "a whole number";
      return spec.max == 1 ? "0 or 1"
                           : arena.concat({"a whole number from ", spec.min, " to ", spec.max});
    case Form::kNumber:
      if (is_within(spec, next_field(value, '.')) && leading_digits(value) == value)
        return std::nullopt;
      return arena.concat({"a number from ", spec.min, " to ", spec.max});
    case Form::kMemoryLimits:
      if (std::ranges::all_of(split(arena, value, ','), is_memory_limit)) return std::nullopt;
      return "limits such as 0=5GB,1=512MB";
    default: return std::nullopt;
  }
}

// The valid value that was plainly meant, as 1 for "true" and LAZY for "lazy".
Edit edit_towards_valid(Arena& arena, const Variable& variable) {
  const VariableSpec& spec = variable.spec();
  const std::string_view value = trim(variable.value);
  if (spec.form == Form::kInteger && spec.max == 1) {
    for (const std::string_view word : {"1", "true", "on", "yes"}) {
      if (equal_ignoring_case(value, word)) return {Edit::kSet, spec.name, "1"};
    }
  }
  for (const std::string_view choice : split(arena, spec.accepts, ' ')) {
    if (!choice.empty() && equal_ignoring_case(value, choice))
      return {Edit::kSet, spec.name, choice};
  }
  return {Edit::kUnset, spec.name};
}

std::string_view phrase_for(Arena& arena, const VariableSpec& spec, PathFault fault) {
  switch (fault) {
    case PathFault::kMissing: return "does not exist";
    case PathFault::kNotFolder: return "is a file, where a folder is expected";
    case PathFault::kNotWritable: return "cannot be written";
    case PathFault::kNotLibrary: return "is not a library for this processor";
    case PathFault::kNoEntryPoint: return arena.concat({"does not define ", spec.accepts});
  }
  return "";
}

Draft add_unset(Diagnosis& diagnosis, FindingId id, const Variable& variable, Pieces summary) {
  Draft draft = diagnosis.add(id, summary);
  draft.evidence({assignment(diagnosis.arena, variable.name, variable.value)});
  draft.edit({Edit::kUnset, variable.name});
  return draft;
}

void check_role(Diagnosis& diagnosis, const Variable& variable) {
  const VariableSpec& spec = variable.spec();
  const std::string_view effect = diagnosis.arena.concat({spec.name, ' ', spec.effect});
  switch (spec.role) {
    case Role::kLimit: add_unset(diagnosis, "env.restriction", variable, {effect}); break;
    case Role::kDebugging: {
      Draft draft = add_unset(diagnosis, "env.debugging", variable, {effect});
      if (spec.name == kForcePtx.name || spec.name == kForcePtx.older_name)
        draft.explains_code(cuda_code::kNoBinaryForGpu);
      break;
    }
    case Role::kInjection: add_unset(diagnosis, "env.injection-active", variable, {effect}); break;
    case Role::kLegacy:
      add_unset(diagnosis, "env.legacy-profiler", variable, {effect})
          .evidence({"memory checkers and profilers refuse to run, or misreport, while it is set"});
      break;
    default: break;
  }
}

void check_variable(Diagnosis& diagnosis, const Variable& variable) {
  Arena& arena = diagnosis.arena;
  const VariableSpec& spec = variable.spec();
  if (variable.value.empty() || spec.form == Form::kFolderList || spec.name == kLdPreload) return;
  if (const auto form = unmet_form(arena, variable)) {
    diagnosis
        .add("env.value-invalid", {spec.name, " has a value that the driver does not document"})
        .evidence({assignment(arena, spec.name, variable.value), "; it takes ", *form})
        .edit(edit_towards_valid(arena, variable));
  } else if (!variable.faulty_paths.empty()) {
    const std::string_view phrase = phrase_for(arena, spec, variable.faulty_paths[0].fault);
    if (spec.role == Role::kInjection) {
      add_unset(diagnosis, "env.injection-ignored", variable,
                {spec.name, " names a file that ", phrase, ", so no tool is loaded"});
    } else {
      add_unset(diagnosis, "env.path-unusable", variable,
                {spec.name, " names a path that ", phrase});
    }
  } else if (variable.is_on()) {
    const bool is_overridden = spec.name == kForcePtx.older_name &&
                               diagnosis.environment().find(kForcePtx.name) != nullptr;
    if (!is_overridden) check_role(diagnosis, variable);
  }
}

void check_ptx_switch(Diagnosis& diagnosis) {
  const Variable* variable = diagnosis.environment().find(kDisablePtx);
  if (variable == nullptr || variable->value != "1") return;
  Draft draft = add_unset(diagnosis, "env.ptx-jit-disabled", *variable,
                          {variable->name,
                           " forbids the driver to compile PTX, so only programs built for "
                           "this very GPU run"});
  const Variable* other = diagnosis.environment().find(kDisablePtx.older_name);
  if (other != nullptr && other != variable) draft.edit({Edit::kUnset, other->name});
  draft.explains_jit_code(cuda_code::kJitCompilationDisabled);
}

// NVIDIA's images list these whether or not a driver is mounted there.
bool is_stock_entry(std::string_view path) {
  return starts_with(path, "/usr/local/nvidia/") || starts_with(path, "/usr/local/cuda/compat");
}

void check_entries(Diagnosis& diagnosis, std::string_view name, const List<FaultyPath>& faulty) {
  std::optional<Draft> missing;
  for (const FaultyPath& entry : faulty) {
    const std::string_view path = quoted(diagnosis.arena, entry.path);
    if (entry.fault == PathFault::kNotFolder) {
      Draft draft = diagnosis.add(
          "env.path-unusable", {name, " has an entry that is a file, where a folder is expected"});
      draft.evidence({path, " is never searched"});
      draft.fix({"In ", name, ", replace it with its folder."});
    } else if (!is_stock_entry(entry.path)) {
      if (!missing) {
        missing.emplace(
            diagnosis.add("env.path-entry-missing", {name, " lists folders that do not exist"}));
      }
      missing->evidence({path});
    }
  }
}

void check_preloads(Diagnosis& diagnosis) {
  const Variable* preload = diagnosis.environment().find(kLdPreload);
  if (preload == nullptr || preload->faulty_paths.empty()) return;
  Draft draft =
      diagnosis.add("env.path-entry-missing",
                    {"LD_PRELOAD lists libraries that do not exist, so they are not loaded"});
  for (const FaultyPath& entry : preload->faulty_paths) {
    draft.evidence({quoted(diagnosis.arena, entry.path)});
  }
}

void check_spelling(Diagnosis& diagnosis) {
  for (const std::string_view name : diagnosis.environment().other_names) {
    const VariableSpec* meant = find_near_miss(name);
    if (meant == nullptr || diagnosis.environment().find(meant->name) != nullptr) continue;
    diagnosis
        .add("env.misspelled", {quoted(diagnosis.arena, name), " is set and ", meant->name,
                                " is not; the driver reads only the second"})
        .fix({"Rename it to ", meant->name, '.'});
  }
}

}  // namespace

void diagnose_environment(Diagnosis& diagnosis) {
  if (!diagnosis.facts().environment) return;
  const Environment& environment = diagnosis.environment();
  diagnose_mask(diagnosis);
  check_ptx_switch(diagnosis);
  for (const Variable& variable : environment.variables) check_variable(diagnosis, variable);
  if (const Variable* library_path = environment.find(kLdLibraryPath)) {
    check_entries(diagnosis, kLdLibraryPath, library_path->faulty_paths);
  }
  check_entries(diagnosis, "PATH", environment.faulty_program_folders);
  check_preloads(diagnosis);
  check_spelling(diagnosis);
  if (!environment.withheld_names.empty()) {
    diagnosis.add("env.not-examined")
        .evidence({join(diagnosis.arena, environment.withheld_names, ", ")});
  }
}

// The driver runs the injected library inside cuInit, and calls it back ever after.
void suspect_injection(Diagnosis& diagnosis) {
  const Variable* variable = diagnosis.environment().find(kInjectionPath);
  if (variable == nullptr || !variable->is_on() || !variable->faulty_paths.empty()) return;
  const Check* check = diagnosis.digest.checks.find([](const Check& each) {
    return each.outcome == Outcome::kCrashed && !each.was_killed() && uses_cuda(each.stage) &&
           each.stage != Stage::kDriverLoad && each.stage != Stage::kCompile &&
           each.stage != Stage::kProfile;
  });
  if (check == nullptr || !diagnosis.is_unexplained(*check)) return;
  add_unset(diagnosis, "env.injection-crashes", *variable, {}).explains(*check);
}

void environment_ruled_out(Arena& arena, const Digest& digest, List<std::string_view>& phrases) {
  const Environment& environment = *digest.facts.environment;
  if (environment.find(kVisibleDevices) == nullptr)
    phrases.push(arena, "CUDA_VISIBLE_DEVICES is not set");
  if (environment.find(kInjectionPath) == nullptr && environment.find(kLdPreload) == nullptr) {
    phrases.push(arena, "no library is injected or preloaded");
  }
}

}  // namespace cudaprobe
