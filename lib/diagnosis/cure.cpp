#include "lib/diagnosis/cure.h"

#include "lib/base/strings.h"
#include "lib/diagnosis/check_rules.h"
#include "lib/diagnosis/libraries/driver_choice.h"
#include "lib/diagnosis/rules.h"

namespace cudaprobe {
namespace {

Draft blame_variables(Diagnosis& diagnosis, const Fix& cure) {
  Arena& arena = diagnosis.arena;
  const std::string_view names = join(arena, edited_names(arena, cure.edits), " and ");
  Draft draft = diagnosis.add("env.breaks-cuda", {"CUDA fails because of ", names});
  for (const Edit& edit : cure.edits) {
    if (edit.kind == Edit::kDropEntry) {
      draft.evidence({edit.name, " has the entry ", quoted(arena, edit.value)});
    } else if (const Variable* variable = diagnosis.environment().find(edit.name)) {
      draft.evidence({assignment(arena, edit.name, variable->value)});
    }
  }
  return draft;
}

Draft blame_library(Diagnosis& diagnosis, const Fix& cure) {
  Draft draft =
      diagnosis.add("library.another-works",
                    {"CUDA fails with the libcuda that this process gets, and works with another"});
  for (const DriverCopy& copy : diagnosis.installation().libcuda.all) {
    if (copy.is_chosen || copy.path == cure.libcuda) {
      draft.evidence({copy.is_chosen ? "it fails with " : "it works with ",
                      describe_copy(diagnosis.arena, copy)});
    }
  }
  return draft;
}

}  // namespace

Finding finding_for_cure(Arena& arena, const Report& report, const Check& failed, const Fix& cure) {
  Diagnosis diagnosis(arena, report);
  Draft draft =
      cure.libcuda.empty() ? blame_variables(diagnosis, cure) : blame_library(diagnosis, cure);
  draft.evidence({failure_text(arena, failed)});
  for (const Check& check : report.checks) {
    if (check.failed_like(failed)) draft.explains(check);
  }
  const auto is_mask = [](const Edit& edit) { return edit.name == kVisibleDevices; };
  if (diagnosis.environment().scheduler != nullptr && cure.edits.find(is_mask) != nullptr) {
    advise_requesting_a_gpu(diagnosis, draft);
  } else {
    draft.remedy(cure);
  }
  return diagnosis.findings.empty() ? Finding() : diagnosis.findings[0];
}

}  // namespace cudaprobe
