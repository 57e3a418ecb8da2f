#include "lib/diagnosis/binary/rules.h"
#include "lib/diagnosis/rule_sets/basic.h"

namespace cudaprobe {
namespace {

// Which driver the files are held against.
void choose_driver(Arena& /*arena*/, const Observation& /*observation*/, Digest& digest) {
  Facts& facts = digest.facts;
  if (digest.inspection.is_about_another_machine) {
    facts.driver_version = {};
    facts.cuda_driver_version = digest.request.assumed_cuda_version;
  } else if (digest.devices.empty()) {
    facts.cuda_driver_version.reset();  // one that does not start, such as a stub, may state any
  }
  digest.inspection.loader.cuda_version = facts.cuda_driver_version;
}

}  // namespace

constinit const RuleSet kInspectRules = {
    .refine = choose_driver, .causes = kBasicCauses, .reinterpret = findings_from_inspection};

}  // namespace cudaprobe
