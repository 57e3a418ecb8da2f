#include "lib/saved/validate.h"

namespace cudaprobe {
namespace {

// The rules take time in the square of these.
constexpr size_t kMostGpus = 256;
constexpr size_t kMostSubjects = 256;

Status check_count(size_t count, size_t limit, std::string_view what) {
  if (count <= limit) return {};
  return invalid_argument({"it has ", count, ' ', what, ", over the limit of ", limit});
}

bool needs_gpu(const Check& check) {
  return check.route != Route::kNone ||
         (uses_cuda(check.stage) && check.stage != Stage::kDriverLoad &&
          check.stage != Stage::kDriverInit && check.stage != Stage::kLibraryLoad);
}

Status validate_checks(const List<Check>& checks, size_t device_count) {
  for (const Check& check : checks) {
    const std::string_view name = name_of(check.stage);
    if (check.device >= device_count || check.peer >= device_count) {
      return invalid_argument({"the check ", name, " is about a GPU that it does not list"});
    }
    if (needs_gpu(check) && !check.device)
      return invalid_argument({"the check ", name, " names no GPU"});
    if (check.passed() && check.error != ErrorKind::kNone) {
      return invalid_argument({"the check ", name, " has both passed and an error"});
    }
  }
  return {};
}

}  // namespace

Status validate(const Request& /*request*/, const Observation& observation) {
  const size_t gpus = observation.devices.size();
  if (observation.subjects.empty()) return invalid_argument({"it has no subject"});
  TRY(check_count(observation.subjects.size(), kMostSubjects, "subjects"));
  TRY(check_count(gpus, kMostGpus, "devices"));
  for (const Subject& subject : observation.subjects) {
    if (subject.environment && !subject.environment->has_only_known_variables()) {
      return invalid_argument({"it has the value of a variable that cudaprobe does not know"});
    }
  }
  for (const Peer& peer : observation.peers) {
    if (peer.from_device >= gpus || peer.to_device >= gpus)
      return invalid_argument({"a peer is a GPU that it does not list"});
  }
  TRY(validate_checks(observation.checks, gpus));
  for (const TrialOutcome& trial : observation.trials) TRY(validate_checks(trial.checks, gpus));
  if (observation.inspection && !observation.inspection->has_only_known_libraries()) {
    return invalid_argument(
        {"a binary is to be linked with a library that cudaprobe does not know"});
  }
  return {};
}

}  // namespace cudaprobe
