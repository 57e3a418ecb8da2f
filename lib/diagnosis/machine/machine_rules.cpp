// What kind of machine this is, and the order of its layers: only the lowest broken one is
// reported.
#include "lib/diagnosis/machine/machine_rules.h"

#include "lib/base/strings.h"
#include "lib/diagnosis/libraries/driver_choice.h"

namespace cudaprobe {
namespace {

struct ContainerAdvice {
  std::string_view container;
  std::string_view fix;
};

constexpr ContainerAdvice kContainerAdvice[] = {
    {"Docker", "Start the container with --gpus all."},
    {"Podman", "Start the container with --device nvidia.com/gpu=all."},
    {"Apptainer", "Start the container with --nv."},
    {"Kubernetes", "Give the container a limit on nvidia.com/gpu, and the runtime class for GPUs."},
};

bool shows_no_gpu(const Diagnosis& diagnosis, const Machine& machine) {
  if (!machine.bus.gpus.empty() || machine.module.loaded) return false;
  if (machine.bus.readable) return true;
  // With the bus out of sight, everything else must agree.
  const Check* init = diagnosis.digest.find_check(Stage::kDriverInit);
  const bool cuda_disagrees =
      init != nullptr && init->went_wrong() && !init->cuda_returned(cuda_code::kNoDevice);
  return machine.platform.container.empty() && machine.nodes.gpus.empty() && !cuda_disagrees;
}

void report_no_gpu(Diagnosis& diagnosis, const PciBus& bus) {
  if (bus.readable) {
    Draft draft = diagnosis.add("machine.no-gpu");
    draft.evidence({"the PCI bus has ", count_of(diagnosis.arena, bus.device_count, "device"),
                    ", and no NVIDIA GPU"});
    if (const Check* start = diagnosis.failed_start()) draft.explains(*start);  // a crash too
  } else {
    diagnosis.add("machine.no-gpu", {"This machine shows no sign of an NVIDIA GPU"})
        .evidence(
            {"it has no NVIDIA kernel module or device node, and its PCI bus cannot be seen"});
  }
}

bool has_gpu_nodes(const Machine& machine) {
  const Nodes& nodes = machine.nodes;
  if (machine.platform.wsl) return nodes.dxg.exists;
  // The control node proves nothing: libcuda creates it even where there is no GPU.
  return !nodes.gpus.empty() || nodes.uvm.exists || !nodes.jetson.empty();
}

// Apptainer, --privileged and --device bring the nodes without the libraries. A stub or a compat
// library is the image's own.
bool lacks_host_libraries(const Facts& facts, const Platform& platform) {
  const auto is_ours = [&](const ContainerAdvice& each) {
    return each.container == platform.container;
  };
  if (facts.nvml || !facts.installation || std::ranges::none_of(kContainerAdvice, is_ours))
    return false;
  return std::ranges::all_of(facts.installation->libcuda.all, [&](const DriverCopy& copy) {
    return copy.kind == CopyKind::kStub ||
           (copy.in_compat_folder() && !(copy.is_chosen && could_work(facts, copy)));
  });
}

void report_no_gpu_access(Diagnosis& diagnosis, const Machine& machine) {
  const Platform& platform = machine.platform;
  Draft draft = diagnosis.add("container.no-gpu-access");
  draft.evidence({"this ", platform.container, " container has ",
                  has_gpu_nodes(machine) ? "device nodes, but none of the host's driver libraries"
                                         : "no device node for a GPU"});
  if (!machine.bus.gpus.empty()) {
    draft.evidence({"the host has ", describe_pci_gpu(diagnosis.arena, machine.bus.gpus[0])});
  } else if (!machine.module.loaded && !platform.jetson) {
    draft.evidence({"whether the host has an NVIDIA GPU cannot be seen from here"});
  }
  for (const ContainerAdvice& advice : kContainerAdvice) {
    if (advice.container == platform.container) draft.fix({advice.fix});
  }
  if (platform.jetson) draft.fix({"Start the container with --runtime nvidia."});
}

// The runtime mounts NVML for "utility", and libcuda only for "compute". A stub or a compat library
// is the image's own.
void check_capabilities(Diagnosis& diagnosis, const Platform& platform) {
  const Facts& facts = diagnosis.facts();
  if (!facts.nvml || facts.libcuda) return;
  const auto is_from_host = [](const DriverCopy& copy) {
    return copy.kind == CopyKind::kLoadable && !copy.in_compat_folder();
  };
  if (facts.installation && facts.installation->libcuda.all.find(is_from_host) != nullptr) return;
  const std::optional<std::string_view> given = platform.container_capabilities;
  for (const std::string_view name : split(diagnosis.arena, given.value_or(""), ',')) {
    if (trim(name) == "compute" || trim(name) == "all") return;
  }
  diagnosis.add("container.no-compute-libraries")
      .evidence({"it has ", facts.nvml->path, ", and no libcuda.so.1"})
      .evidence({given ? assignment(diagnosis.arena, "NVIDIA_DRIVER_CAPABILITIES", *given)
                       : "NVIDIA_DRIVER_CAPABILITIES is not set"});
}

void check_wsl(Diagnosis& diagnosis, const Machine& machine) {
  if (!machine.nodes.dxg.exists) {
    diagnosis.add("machine.wsl-no-gpu-device")
        .evidence({"the kernel is ", machine.platform.kernel_release});
  } else if (machine.platform.container.empty() && !machine.platform.wsl_has_driver) {
    diagnosis.add("machine.wsl-no-driver").evidence({"/usr/lib/wsl/lib has no libcuda.so.1"});
  }
}

// Returns whether a layer is so broken that nothing is to be said of those above it.
bool diagnose_lower_layers(Diagnosis& diagnosis, const Machine& machine) {
  const size_t before = diagnosis.findings.size();
  const auto has_found = [&] {
    return std::ranges::any_of(
        std::span(diagnosis.findings).subspan(before),
        [](const Finding& each) { return each.severity == Severity::kError; });
  };
  const Platform& platform = machine.platform;
  const bool in_container = !platform.container.empty();
  // On WSL2 the driver is in Windows, and a Jetson's GPU is not on the PCI bus.
  if (!platform.wsl && !platform.jetson) {
    if (shows_no_gpu(diagnosis, machine)) report_no_gpu(diagnosis, machine.bus);
    if (!has_found()) diagnose_lost_gpus(diagnosis);
    if (!has_found()) diagnose_module(diagnosis, machine);
  }
  if (!has_found() && in_container &&
      (!has_gpu_nodes(machine) || lacks_host_libraries(diagnosis.facts(), platform))) {
    report_no_gpu_access(diagnosis, machine);
  }
  if (!has_found() && platform.wsl) check_wsl(diagnosis, machine);
  if (has_found()) return true;
  diagnose_nodes(diagnosis, machine);
  if (in_container) check_capabilities(diagnosis, platform);
  return false;
}

}  // namespace

std::string_view describe_pci_gpu(Arena& arena, const PciGpu& gpu) {
  return arena.concat(
      {"the GPU at ", gpu.address, " (10de:", ZeroPadded{gpu.device_id, 4, 16}, ')'});
}

void diagnose_machine(Diagnosis& diagnosis) {
  if (!diagnosis.facts().machine) return;
  const Machine& machine = *diagnosis.facts().machine;
  if (diagnosis.cuda_started()) {
    diagnose_lost_gpus(diagnosis);
    mention_unclaimed_gpus(diagnosis, machine);
  } else if (diagnose_lower_layers(diagnosis, machine)) {
    return diagnose_gpus(diagnosis);  // the broken layer may be that of another GPU
  }
  diagnose_sharing(diagnosis, machine);
  diagnose_gpus(diagnosis);
  if (const auto& process = diagnosis.facts().process) diagnose_process(diagnosis, *process);
}

void suspect_machine(Diagnosis& diagnosis) {
  if (!diagnosis.facts().machine) return;
  const Machine& machine = *diagnosis.facts().machine;
  const std::optional<ProcessState>& process = diagnosis.facts().process;
  for (const Check& check : diagnosis.digest.checks) {
    if (process && diagnosis.is_unexplained(check)) suspect_process(diagnosis, *process, check);
    if (diagnosis.is_unexplained(check)) suspect_sharing(diagnosis, machine, check);
    if (diagnosis.is_unexplained(check)) suspect_module(diagnosis, machine, check);
  }
}

void machine_ruled_out(Arena& arena, const Digest& digest, List<std::string_view>& phrases) {
  const Facts& facts = digest.facts;
  if (!facts.machine) return;
  const Machine& machine = *facts.machine;
  const auto note = [&](bool holds, Pieces phrase) {
    if (holds) phrases.push(arena, arena.concat(phrase));
  };
  const auto every_gpu = [&facts](auto holds) {
    return !facts.gpu_states.empty() &&
           std::ranges::all_of(facts.gpu_states, [holds](const GpuState& state) {
             return state.nvml_error == 0 && state.failed_readings.empty() && holds(state);
           });
  };
  const Nodes& nodes = machine.nodes;
  note(!machine.module.version.empty(), {"kernel module ", machine.module.version, " is loaded"});
  note(nodes.control.can_open() && nodes.uvm.can_open() &&
           std::ranges::any_of(nodes.gpus, &Node::can_open),
       {"the device nodes are there and open to this user"});
  note(every_gpu([](const GpuState& state) { return !state.mig_enabled; }), {"MIG is off"});
  note(every_gpu([](const GpuState& state) { return state.compute_mode == kComputeModeDefault; }),
       {"the compute mode is the default"});
  note(every_gpu([](const GpuState& state) { return state.memory == MemoryHealth(); }),
       {"NVML reports no memory fault"});
  note(facts.process && !facts.process->address_space_limit_bytes,
       {"address space is not limited"});
}

}  // namespace cudaprobe
