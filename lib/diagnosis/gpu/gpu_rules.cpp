// Each GPU's own state: whether it is there, whole, licensed, and free.
#include "lib/base/units.h"
#include "lib/diagnosis/machine/machine_rules.h"

namespace cudaprobe {
namespace {

// About three times what a context takes on the largest GPUs.
constexpr int64_t kAmpleFreeBytes = 2048 * kMebibyte;

// A MIG instance has memory of its own.
std::optional<int64_t> free_bytes(const GpuState& state, const Device& device) {
  if (!state.mig_enabled) return state.device.free_memory_bytes;
  const Device* instance = state.find_instance(device);
  return instance != nullptr ? instance->free_memory_bytes : std::nullopt;
}

class GpuRules {
 public:
  GpuRules(Diagnosis& diagnosis, size_t index)
      : diagnosis_(diagnosis), index_(index), device_(diagnosis.digest.devices[index]) {
    if (const GpuState* state = find_state(diagnosis.facts().gpu_states, device_)) state_ = *state;
  }

  void check_all() {
    check_memory_health();
    check_licence();
    check_compute_mode();
    check_free_memory();
  }

 private:
  bool returned(int code) const {
    return diagnosis_.digest.checks.find([&](const Check& check) {
      return check.device == index_ && check.cuda_returned(code);
    }) != nullptr;
  }

  // cuInit does not say which GPU it means, so NVML must, unless there is only one.
  bool start_returned(int code, bool nvml_agrees) const {
    return diagnosis_.start_returned(code) &&
           (nvml_agrees || diagnosis_.digest.devices.size() == 1);
  }

  Draft add(FindingId id) { return diagnosis_.add(id, {}, index_); }

  void check_memory_health() {
    const MemoryHealth& health = state_.memory;
    const bool has_struck = returned(cuda_code::kEccUncorrectable) ||
                            start_returned(cuda_code::kEccUncorrectable, health != MemoryHealth());
    if (!has_struck && health == MemoryHealth()) return;
    Draft draft =
        add(health.repair_failed                   ? FindingId("device.memory-repair-failed")
            : health.repair_pending && !has_struck ? FindingId("device.memory-repair-pending")
                                                   : FindingId("device.ecc-error"));
    draft.severity(has_struck ? Severity::kError : Severity::kWarning);
    draft.explains_code(cuda_code::kEccUncorrectable);
    if (health.uncorrected_errors > 0) {
      const auto count = static_cast<size_t>(health.uncorrected_errors);
      draft.evidence({"NVML counts ", count_of(diagnosis_.arena, count, "uncorrected error"),
                      " since the driver was loaded"});
    }
    if (health.repair_pending) draft.evidence({"NVML has rows or pages waiting to be replaced"});
    if (health.repair_failed) draft.evidence({"NVML reports that remapping a row failed"});
  }

  void check_licence() {
    const bool says_so = returned(cuda_code::kDeviceNotLicensed) ||
                         start_returned(cuda_code::kDeviceNotLicensed, state_.unlicensed_vgpu);
    if (!says_so && !state_.unlicensed_vgpu) return;
    const bool is_refused =
        returned(cuda_code::kDeviceUnavailable) && mode() == kComputeModeDefault;
    Draft draft = add("device.unlicensed");
    if (state_.unlicensed_vgpu) draft.evidence({"NVML lists no licensed feature for it"});
    if (!says_so && !is_refused) draft.severity(Severity::kWarning);
  }

  int32_t mode() const {
    return device_.attribute("compute_mode")
        .value_or(state_.compute_mode.value_or(kComputeModeDefault));
  }

  bool is_held_by_caller() const {
    const ProcessState process = diagnosis_.facts().process.value_or(ProcessState());
    if (std::ranges::count(process.held_gpus, device_.pci_address) != 0) return true;
    // For a context that is not the primary one. The pid alone could be another namespace's.
    return process.cuda_works_here == true && state_.processes.find([&](const GpuProcess& user) {
      return user.pid == process.pid;
    }) != nullptr;
  }

  void check_compute_mode() {
    if (mode() == kComputeModeProhibited) {
      Draft draft = add("device.prohibited");
      if (!diagnosis_.cuda_started()) draft.explains_nothing();
    }
    if (mode() != kComputeModeExclusiveProcess || !returned(cuda_code::kDeviceUnavailable)) return;
    if (is_held_by_caller()) {
      add("process.holds-exclusive-gpu");
    } else {
      list_users(add("device.held-exclusively"));
    }
  }

  void check_free_memory() {
    const std::optional<int64_t> free = free_bytes(state_, device_);
    if (!returned(cuda_code::kOutOfMemory) || !free || *free >= kAmpleFreeBytes) return;
    Draft draft = add("device.out-of-memory");
    draft.explains_code(cuda_code::kOutOfMemory);
    draft.evidence({"NVML says that ", *free / kMebibyte, " MiB are free"});
    list_users(draft);
  }

  void list_users(Draft draft) const {
    constexpr size_t kMostListed = 3;
    const std::span<const GpuProcess> users = state_.processes;
    for (const GpuProcess& user : users.first(std::min(users.size(), kMostListed))) {
      if (user.memory_bytes) {
        draft.evidence({"process ", user.pid, " holds ", *user.memory_bytes / kMebibyte, " MiB"});
      } else {
        draft.evidence({"process ", user.pid, " uses it"});
      }
    }
  }

  Diagnosis& diagnosis_;
  size_t index_;
  const Device& device_;
  GpuState state_;  // empty if NVML did not tell
};

// If CUDA has started without this GPU, the caller's own are not to be condemned for it.
void report_unreachable(Diagnosis& diagnosis, FindingId id, std::string_view address,
                        std::string_view evidence) {
  const Digest& digest = diagnosis.digest;
  const Device* device = digest.devices.find(
      [address](const Device& each) { return !address.empty() && each.pci_address == address; });
  std::optional<size_t> index;
  if (device != nullptr) index = digest.devices.index_of(*device);
  Draft draft = diagnosis.add(id, {}, index);
  draft.evidence({evidence, address.empty() ? "" : " at ", address});
  const bool has_others = diagnosis.failed_start() == nullptr && !digest.devices.empty();
  if (!index && has_others) draft.severity(Severity::kWarning).verdict(std::nullopt);
  draft.explains_nothing();
  for (const Check& check : digest.checks) {
    if (&check == diagnosis.failed_start() || (index && check.device == index))
      draft.explains(check);
  }
}

}  // namespace

bool had_room_for_context(const Facts& facts, const Device& device) {
  const GpuState* state = find_state(facts.gpu_states, device);
  return state != nullptr && free_bytes(*state, device) >= kAmpleFreeBytes;
}

void diagnose_lost_gpus(Diagnosis& diagnosis) {
  const Facts& facts = diagnosis.facts();
  size_t told_by_bus = 0;
  for (const KernelGpu& gpu : facts.kernel_gpus) {
    if (!gpu.off_the_bus) continue;
    report_unreachable(diagnosis, "device.lost", gpu.device.pci_address,
                       "PCI configuration space reads as all ones");
    ++told_by_bus;
  }
  for (const GpuState& state : facts.gpu_states) {
    const auto report = [&](FindingId id) {
      const std::string_view name = code_name(Library::kNvml, state.nvml_error);
      report_unreachable(diagnosis, id, state.device.pci_address,
                         diagnosis.arena.concat({"NVML returned ", name, " for the GPU"}));
    };
    if (state.nvml_error == nvml_code::kGpuIsLost) {
      const std::string_view address = state.device.pci_address;
      const auto is_it = [&](const KernelGpu& gpu) {
        return gpu.off_the_bus && gpu.device.pci_address == address;
      };
      // One that cannot say who it is may be any of those.
      const bool is_known =
          told_by_bus > 0 && (address.empty() || facts.kernel_gpus.find(is_it) != nullptr);
      if (is_known) --told_by_bus;
      if (!is_known) report("device.lost");
    }
    if (state.nvml_error == nvml_code::kResetRequired) report("device.needs-reset");
    if (state.nvml_error == nvml_code::kInsufficientPower) report("device.no-power");
  }
}

void diagnose_gpus(Diagnosis& diagnosis) {
  for (size_t index = 0; index < diagnosis.digest.devices.size(); ++index) {
    GpuRules(diagnosis, index).check_all();
  }
}

}  // namespace cudaprobe
