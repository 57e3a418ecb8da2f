#include "lib/probe/attempt.h"

#include "lib/base/shell.h"
#include "lib/base/strings.h"
#include "lib/diagnosis/libraries/driver_choice.h"
#include "lib/probe/compilations.h"
#include "lib/probe/device_query.h"
#include "lib/probe/doctor.h"

namespace cudaprobe {
namespace {

// Each undoes one thing in the environment that could bear on the failure.
List<Edit> possible_edits(Arena& arena, const Facts& facts, const Check& failed,
                          const DriverCopy& libcuda) {
  const Environment& environment = *facts.environment;
  List<Edit> edits;
  for (const Variable& variable : environment.variables) {
    const Role role = variable.spec->role;
    const bool would_reveal_gpus = role == Role::kSelection && failed.device;
    if (role != Role::kConvention && !would_reveal_gpus)
      edits.push(arena, {Edit::kUnset, variable.name()});
  }
  for (const std::string_view name : environment.other_names) {
    if (is_shell_name(name)) edits.push(arena, {Edit::kUnset, name});
  }
  for (const std::string_view name : {kLdPreload, kLdLibraryPath}) {
    const auto& needed =
        name == kLdPreload ? libcuda.preload_entries : libcuda.library_path_entries;
    for (const std::string_view entry : loader_entries(arena, name, environment.value_of(name))) {
      if (std::ranges::count(needed, entry) == 0)
        edits.push(arena, {Edit::kDropEntry, name, entry});
    }
  }
  return edits;
}

class Search {
 public:
  Search(Probe& probe, const Check& failed, const Fix& base)
      : probe_(probe), failed_(failed), base_(base) {}

  // Adds to `cure` the fewest of `edits` that it needs. False if all of them do not suffice.
  Result<bool> complete(Fix& cure, std::span<const Edit> edits) {
    TRY_LET(all_suffice, cures(cure, edits));
    if (!all_suffice) return false;
    // The last edit of the shortest start that suffices is needed; then the same for those before.
    while (!edits.empty()) {
      TRY_LET(none_is_needed, cures(cure, {}));
      if (none_is_needed) break;
      size_t too_few = 0;
      while (edits.size() - too_few > 1) {
        const size_t middle = (too_few + edits.size()) / 2;
        TRY_LET(suffices, cures(cure, edits.first(middle)));
        if (suffices) {
          edits = edits.first(middle);
        } else {
          too_few = middle;
        }
      }
      // An attempt that ran out of time shows nothing, least of all that an edit is needed.
      if (probe_.workers.time_left() <= Duration::zero()) return false;
      cure.edits.push(probe_.arena, edits.back());
      edits = edits.first(edits.size() - 1);
    }
    return true;
  }

 private:
  Result<bool> cures(const Fix& cure, std::span<const Edit> edits) {
    if (probe_.workers.time_left() <= Duration::zero()) return false;
    Fix remedy = combined(probe_.arena, base_, cure);
    remedy.edits.push_all(probe_.arena, edits);
    TRY_LET(attempted, attempt(probe_, failed_, remedy));
    return attempted.failure() == nullptr;
  }

  Probe& probe_;
  const Check& failed_;
  const Fix& base_;
};

}  // namespace

Fix combined(Arena& arena, const Fix& first, const Fix& second) {
  Fix both{.libcuda = second.libcuda.empty() ? first.libcuda : second.libcuda};
  both.edits.push_all(arena, first.edits);
  both.edits.push_all(arena, second.edits);
  return both;
}

Result<Attempt> attempt(Probe& probe, const Check& failed, const Fix& remedy) {
  Arena& arena = probe.arena;
  const Facts& facts = probe.report.facts;
  List<VariableChange> changes;
  for (const std::string_view name : edited_names(arena, remedy.edits)) {
    changes.push(arena, {name, edited_value(arena, *facts.environment, remedy.edits, name)});
  }
  // Without a preloaded library, or with another libcuda, its ordinal could be a hidden GPU's.
  const Device* gpu = failed.device ? &probe.report.devices[*failed.device] : nullptr;
  const bool narrows = gpu != nullptr && !gpu->uuid.empty();
  if (narrows) changes.push(arena, {kVisibleDevices, gpu->uuid});
  probe.workers.end_all();  // one of them may hold a GPU that admits a single process
  TRY_LET(worker, probe.start_worker(changes));
  const std::string_view libcuda = remedy.libcuda.empty() ? facts.libcuda->path : remedy.libcuda;
  for (const Step& step : cuda_start_steps(libcuda)) worker->queue(step);
  if (gpu != nullptr) {
    const int32_t ordinal = narrows ? 0 : *gpu->ordinal;
    const Stage first = failed.stage == Stage::kDeviceQuery ? failed.stage : Stage::kContext;
    worker->queue({.stage = first, .device = failed.device, .index = ordinal});
  }
  if (failed.route != Route::kNone) {
    const auto route = static_cast<cudaprobe_route>(failed.route);
    const List<Step> steps = doctor_steps(probe, route);
    for (Step step : steps) {
      step.device = failed.device;
      if (step.route != Route::kNvrtc) worker->queue(step);
    }
    TRY_LET(compilations, compile_for_steps(probe, steps, {&worker, 1}));
    for (const Compiled& compiled : compilations) {
      if (compiled.device == failed.device) worker->queue(compiled.step);
    }
  }
  Attempt attempted;
  if (const Status waited = probe.workers.wait()) {
    for (const Answer& answer : worker->take_answers()) {
      if (answer.check.error == ErrorKind::kOutOfMemory) return out_of_memory();
      if (answer.check.was_killed())
        return make_error(CUDAPROBE_ERROR_WORKER, {answer.check.detail});
      attempted.checks.push(arena, answer.check);
      if (answer.device_count) attempted.device_count = answer.device_count;
    }
  } else {
    // One that ran, and gave up for lack of resources, shows nothing about the change.
    if (!worker->failed_to_start()) return waited.error();
    // A worker started before, so it is this change to the loader's paths that no program survives.
    Check check{.stage = Stage::kDriverLoad};
    check.record(arena, waited);
    attempted.checks.push(arena, check);
    probe.workers.end_all();
  }
  TRY(arena.status());  // an attempt that lost its failure would count as passed
  return attempted;
}

Result<std::optional<Fix>> search_for_cure(Probe& probe, const Check& failed, const Fix& base) {
  const Facts& facts = probe.report.facts;
  const DriverCopies& copies = facts.installation->libcuda;
  const DriverCopy* current = copies.all.find([&](const DriverCopy& copy) {
    return base.libcuda.empty() ? copy.is_chosen : copy.path == base.libcuda;
  });
  if (current == nullptr) return std::optional<Fix>();
  Search search(probe, failed, base);
  Fix cure;
  TRY_LET(found, search.complete(cure, possible_edits(probe.arena, facts, failed, *current)));
  if (found) return std::optional(cure);
  for (const DriverCopy& copy : copies.all) {
    if (&copy == current || copy.is_chosen || copy.others_can_write || !could_work(facts, copy))
      continue;
    cure = fix_for_libcuda(probe.arena, copies, copy);
    TRY_LET(works, search.complete(cure, possible_edits(probe.arena, facts, failed, copy)));
    if (works) return std::optional(cure);
  }
  return std::optional<Fix>();
}

}  // namespace cudaprobe
