// The kernel module: whether it is loaded, why not, and whether it holds and can run the GPUs.
#include "lib/base/strings.h"
#include "lib/diagnosis/machine/machine_rules.h"

namespace cudaprobe {
namespace {

constexpr std::string_view kNvidiaDriver = "nvidia";

// NVIDIA numbers its chips in rising order, so these ranges also hold for cards not yet made.
constexpr uint32_t kFirstTuringId = 0x1e00;
constexpr uint32_t kFirstBlackwellId = 0x2900;
constexpr uint32_t kGraceHopperIds[] = {0x2342, 0x2348};

bool has_other_driver(const PciGpu& gpu) {
  return !gpu.driver.empty() && gpu.driver != kNvidiaDriver;
}

bool flavour_cannot_run(ModuleFlavour flavour, const PciGpu& gpu) {
  if (flavour == ModuleFlavour::kOpen) return gpu.device_id != 0 && gpu.device_id < kFirstTuringId;
  return flavour == ModuleFlavour::kProprietary &&
         (gpu.device_id >= kFirstBlackwellId ||
          std::ranges::count(kGraceHopperIds, gpu.device_id) != 0);
}

void advise_on_installing(const Machine& machine, Draft& draft) {
  if (!machine.platform.nixos) return;
  draft.fix(
      {"Add \"nvidia\" to services.xserver.videoDrivers, set hardware.graphics.enable, run "
       "`sudo nixos-rebuild boot`, and reboot."});
}

Draft report_other_driver(Diagnosis& diagnosis, const Machine& machine, const PciGpu& gpu) {
  Draft draft = diagnosis.add("module.other-driver", {"The kernel driver ", gpu.driver,
                                                      " holds the GPU, so NVIDIA's cannot"});
  const ModuleInstallation& installation = machine.module.installation;
  if (contains(gpu.driver, "vfio") || contains(gpu.driver, "stub")) {
    draft.fix(
        {"It is set aside for a virtual machine. To use it here, remove the ids or the "
         "driver_override that bind it to ",
         quoted(diagnosis.arena, gpu.driver), ", and reboot."});
  } else if (installation.readable && installation.file.empty()) {
    draft.action(Action::kInstall);
    draft.fix(
        {"NVIDIA's driver is not installed. Install your distribution's package, which also "
         "blacklists ",
         quoted(diagnosis.arena, gpu.driver), ", and reboot."});
    advise_on_installing(machine, draft);
  }
  return draft;
}

void report_not_built(Diagnosis& diagnosis, const Machine& machine) {
  const ModuleInstallation& installation = machine.module.installation;
  Draft draft = diagnosis.add("module.not-built");
  draft.evidence(
      {"the running kernel, ", machine.platform.kernel_release, ", has no nvidia module"});
  if (!installation.other_kernels.empty()) {
    draft.evidence({"there is one for ", join(diagnosis.arena, installation.other_kernels, ", ")});
  }
  if (!installation.dkms_source.empty()) {
    draft.evidence({"DKMS has its source in ", installation.dkms_source});
  }
  if (!installation.has_headers) {
    draft.evidence({"this kernel's headers are not installed"});
  } else if (!installation.dkms_source.empty()) {
    draft.fix(
        {"Run `sudo dkms autoinstall`. If the build fails, this kernel needs a newer driver."});
  }
}

std::string_view phrase_for(SignatureDemand demand) {
  if (demand == SignatureDemand::kSecureBoot) return "Secure Boot is on";
  return demand == SignatureDemand::kLockdown ? "the kernel is locked down"
                                              : "the kernel enforces module signatures";
}

std::string_view describe(Arena& arena, const ModuleBlock& block) {
  if (block.file.empty()) return arena.concat({"the kernel's command line has ", block.setting});
  return arena.concat({block.file, " has \"", block.setting, '"'});
}

// Nothing is proved until cuInit has tried, since it loads the module when it can.
void report_unloaded(Diagnosis& diagnosis, const Machine& machine) {
  const ModuleInstallation& installation = machine.module.installation;
  const bool is_rejected =
      !installation.file.empty() && installation.signature_demand != SignatureDemand::kNone;
  Draft draft = diagnosis.add(is_rejected ? FindingId("module.signature-rejected")
                                          : FindingId("module.not-loaded"));
  draft.evidence({"no driver holds ", describe_pci_gpu(diagnosis.arena, machine.bus.gpus[0])});
  if (!installation.file.empty()) draft.evidence({"the module is ", installation.file});
  if (is_rejected) draft.evidence({phrase_for(installation.signature_demand)});
  if (!machine.platform.container.empty()) {
    draft.fix({"Install and load NVIDIA's driver on the host, then start this container again."});
  }
  const Check* init = diagnosis.digest.find_check(Stage::kDriverInit);
  const bool was_tried = init != nullptr && init->went_wrong();
  if (!was_tried && !installation.file.empty() && machine.nodes.can_be_created()) {
    draft.severity(Severity::kWarning).evidence({"starting CUDA may load it"});
  }
}

void explain_absence(Diagnosis& diagnosis, const Machine& machine) {
  const ModuleInstallation& installation = machine.module.installation;
  const bool lacks_file = installation.readable && installation.file.empty();
  const bool is_installed =
      !installation.other_kernels.empty() || !installation.dkms_source.empty();
  const PciGpu& first = machine.bus.gpus[0];
  const bool all_taken = std::ranges::all_of(machine.bus.gpus, has_other_driver);
  // nouveau takes a card that NVIDIA's module has left free, so then it is not the cause.
  if (lacks_file && is_installed && (!all_taken || first.driver == "nouveau")) {
    report_not_built(diagnosis, machine);
  } else if (all_taken) {
    report_other_driver(diagnosis, machine, first)
        .evidence({first.driver, " holds ", describe_pci_gpu(diagnosis.arena, first)});
  } else if (lacks_file) {
    Draft draft = diagnosis.add("module.not-installed");
    draft.evidence({"no kernel here has a module for ", describe_pci_gpu(diagnosis.arena, first)});
    advise_on_installing(machine, draft);
  } else if (installation.blocked_by) {
    diagnosis.add("module.blocked").evidence({describe(diagnosis.arena, *installation.blocked_by)});
  } else {
    report_unloaded(diagnosis, machine);
  }
}

bool is_served(const Machine& machine, const PciGpu& gpu) {
  return gpu.driver == kNvidiaDriver && !flavour_cannot_run(machine.module.flavour, gpu);
}

Draft report_unserved(Diagnosis& diagnosis, const Machine& machine, const PciGpu& gpu) {
  const std::string_view described = describe_pci_gpu(diagnosis.arena, gpu);
  if (has_other_driver(gpu)) {
    return report_other_driver(diagnosis, machine, gpu)
        .evidence({gpu.driver, " holds ", described});
  }
  if (!flavour_cannot_run(machine.module.flavour, gpu)) {
    return diagnosis.add("module.gpu-not-claimed")
        .evidence(
            {"module ", machine.module.version, " is loaded, and no driver holds ", described});
  }
  const bool is_open = machine.module.flavour == ModuleFlavour::kOpen;
  const std::string_view loaded = is_open ? "open" : "proprietary";
  const std::string_view needed = is_open ? "proprietary" : "open";
  Draft draft = diagnosis.add(
      "module.wrong-kind",
      {"This GPU needs the ", needed, " kernel module, and the ", loaded, " one is loaded"});
  draft.evidence({described, is_open ? " is older than Turing"
                                     : " is a Blackwell, a Grace Hopper or a later one"});
  draft.fix(
      {machine.platform.nixos
           ? diagnosis.arena.concat({"Set hardware.nvidia.open = ", is_open ? "false" : "true"})
           : diagnosis.arena.concat({"Install the driver's ", needed, " kernel module"}),
       ", and reboot."});
  // It can hang, too, in starting a card that it does not support.
  if (const Check* start = diagnosis.failed_start()) draft.explains(*start);
  return draft;
}

bool nvml_reaches_a_gpu(const Facts& facts) {
  return facts.gpu_states.find([](const GpuState& state) { return state.nvml_error == 0; }) !=
         nullptr;
}

}  // namespace

void diagnose_module(Diagnosis& diagnosis, const Machine& machine) {
  const List<PciGpu>& gpus = machine.bus.gpus;
  if (!machine.module.loaded) {
    if (!gpus.empty()) explain_absence(diagnosis, machine);
    return;
  }
  const List<KernelGpu>& held = diagnosis.facts().kernel_gpus;
  if (!held.empty() && std::ranges::all_of(held, &KernelGpu::excluded)) {
    diagnosis.add("module.gpu-excluded")
        .evidence({"the module lists ", held[0].device.pci_address, " as excluded"});
    return;
  }
  if (gpus.empty() || nvml_reaches_a_gpu(diagnosis.facts()) ||
      std::ranges::any_of(gpus, [&](const PciGpu& gpu) { return is_served(machine, gpu); })) {
    return;
  }
  // One that was left to another driver on purpose is less likely to be the one that is wanted.
  const PciGpu* left_free = gpus.find([](const PciGpu& gpu) { return !has_other_driver(gpu); });
  report_unserved(diagnosis, machine, left_free != nullptr ? *left_free : gpus[0]);
}

void mention_unclaimed_gpus(Diagnosis& diagnosis, const Machine& machine) {
  if (!machine.module.loaded || !machine.platform.container.empty()) return;
  for (const PciGpu& gpu : machine.bus.gpus) {
    if (gpu.driver != kNvidiaDriver)
      report_unserved(diagnosis, machine, gpu).severity(Severity::kInfo);
  }
}

void suspect_module(Diagnosis& diagnosis, const Machine& machine, const Check& check) {
  const KernelModule& module = machine.module;
  if (!module.loaded || machine.platform.jetson || &check != diagnosis.failed_start()) return;
  const List<KernelGpu>& held = diagnosis.facts().kernel_gpus;
  const auto is_blank = [](const KernelGpu& gpu) { return gpu.device.uuid.empty(); };
  if (check.cuda_returned(cuda_code::kNoDevice) && !held.empty() &&
      std::ranges::all_of(held, is_blank) && !nvml_reaches_a_gpu(diagnosis.facts())) {
    diagnosis.add("module.gpu-start-failed")
        .evidence({"the module has not even read the UUID of ", held[0].device.pci_address});
  } else if (check.cuda_returned(cuda_code::kUnknown) && machine.has_slept) {
    Draft draft = diagnosis.add("module.uvm-after-suspend");
    draft.evidence({"the machine has been suspended since it booted, and its nodes are in order"});
    if (!module.preserves_video_memory) {
      draft.evidence({"NVreg_PreserveVideoMemoryAllocations=1, which prevents this, is not set"});
    }
  } else if (check.cuda_returned(cuda_code::kNotInitialized) && module.hmm_enabled &&
             !machine.kaslr_disabled) {
    diagnosis.add("module.uvm-hmm")
        .evidence({"HMM and the kernel's address randomisation (KASLR) are both on"});
  }
}

}  // namespace cudaprobe
