// What NVML's readings say of a GPU's condition. These need no work on it.
#include "lib/base/strings.h"
#include "lib/diagnosis/rules.h"

namespace cudaprobe {
namespace {

constexpr uint32_t kNearSlowdownCelsius = 2;

struct ThrottleReason {
  uint64_t bit;
  bool needs_load;  // NVML also reports it of a GPU that is idle or changing its clocks
  std::string_view text;
};
constexpr ThrottleReason kThrottleReasons[] = {
    {kThrottledForHeatByHardware, false, "the hardware has cut the clocks because of heat"},
    {kThrottledByPowerBrake, false, "the power supply has applied the power brake"},
    {kThrottledByHardware, true, "the hardware has cut the clocks by half or more"},
    {kThrottledForHeatByDriver, true, "the driver has lowered the clocks because of heat"},
};

// Our own load, or at the passive depth a job's. At the other depths, NVML is read while CUDA is
// still waking the GPU.
bool is_under_load(const Digest& digest, const GpuState& state) {
  const bool may_be = digest.request.policy().loads_gpus ||
                      (digest.request.depth == Depth::kPassive && !state.processes.empty());
  return may_be && state.vitals.is_at_speed;
}

void check_clocks(Diagnosis& diagnosis, size_t index, const Vitals& vitals, bool has_load) {
  std::optional<Draft> draft;
  for (const ThrottleReason& reason : kThrottleReasons) {
    if ((vitals.throttle_reasons & reason.bit) == 0 || (reason.needs_load && !has_load)) continue;
    if (!draft) draft = diagnosis.add("device.throttled", {}, index);
    draft->evidence({reason.text});
  }
  if (!vitals.celsius || !vitals.slowdown_celsius) return;
  if (!draft && *vitals.celsius + kNearSlowdownCelsius >= *vitals.slowdown_celsius) {
    draft = diagnosis.add("device.hot", {}, index);
  }
  if (draft)
    draft->evidence(
        {"it is at ", *vitals.celsius, " °C, and slows down at ", *vitals.slowdown_celsius, " °C"});
}

void check_link(Diagnosis& diagnosis, size_t index, const Vitals& vitals) {
  if (!vitals.link || !vitals.best_link || !vitals.link->falls_short_of(*vitals.best_link)) return;
  Draft draft = diagnosis.add("device.link-degraded", {}, index);
  draft.evidence({"it runs at generation ", vitals.link->generation, " x", vitals.link->lanes,
                  ", and could at generation ", vitals.best_link->generation, " x",
                  vitals.best_link->lanes});
  // Laptops and desktop boards often wire only half of the lanes, which NVML cannot know.
  const std::string_view name = diagnosis.digest.devices[index].name;
  if (contains(name, "GeForce") || contains(name, "Laptop")) draft.severity(Severity::kInfo);
}

void check_recovery(Diagnosis& diagnosis, size_t index, Recovery recovery) {
  if (recovery == Recovery::kNone) return;
  Draft draft = diagnosis.add("device.recovery-requested", {}, index);
  draft.evidence({"NVML's recovery action is ",
                  recovery == Recovery::kOther ? "newer than this release"
                                               : Piece(static_cast<int32_t>(recovery)).text()});
  if (recovery == Recovery::kReboot) draft.fix({"Reboot: a reset of the GPU is not enough."});
  // The others let work go on until a reset is convenient.
  if (recovery != Recovery::kReset && recovery != Recovery::kReboot)
    draft.severity(Severity::kWarning);
}

// Where it keeps CUDA from starting, the machine's rules have said so.
void check_fabric(Diagnosis& diagnosis, size_t index, FabricState fabric) {
  const Finding* known = diagnosis.find("fabric.not-ready");
  if (fabric != FabricState::kFailed || (known != nullptr && !known->device)) return;
  diagnosis.add("fabric.not-ready", {"The GPU failed to join the NVLink fabric"}, index)
      .severity(Severity::kWarning);
}

}  // namespace

void diagnose_vitals(Diagnosis& diagnosis) {
  const Digest& digest = diagnosis.digest;
  for (size_t index = 0; index < digest.devices.size(); ++index) {
    const GpuState* state = find_state(digest.facts.gpu_states, digest.devices[index]);
    if (state == nullptr) continue;
    const bool has_load = is_under_load(digest, *state);
    check_recovery(diagnosis, index, state->vitals.recovery);
    check_fabric(diagnosis, index, state->fabric);
    check_clocks(diagnosis, index, state->vitals, has_load);
    if (has_load) check_link(diagnosis, index, state->vitals);
  }
}

}  // namespace cudaprobe
