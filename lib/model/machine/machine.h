// The machine beneath CUDA, from the PCI bus up, and the state of the calling process.
// Paths are as the machine names them, without the root. Errors are errno values, or 0.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "lib/base/list.h"
#include "lib/model/fields.h"
#include "lib/model/gpu/device.h"
#include "lib/model/gpu/vitals.h"

namespace cudaprobe {

struct Platform {
  std::string_view container;  // such as "Docker"; empty outside one
  bool wsl = false;
  bool jetson = false;
  bool nixos = false;
  std::string_view kernel_release;
  bool wsl_has_driver = false;  // Windows has put its libcuda in /usr/lib/wsl/lib
  std::optional<std::string_view> container_capabilities;  // NVIDIA_DRIVER_CAPABILITIES
};

struct PciGpu {
  std::string_view address;
  uint32_t device_id = 0;
  std::string_view driver;  // empty if none holds it
};

struct PciBus {
  bool readable = false;
  size_t device_count = 0;  // of every vendor
  List<PciGpu> gpus;
  size_t nvswitch_count = 0;
};

enum class ModuleFlavour : int32_t { kUnknown, kProprietary, kOpen };

// Why the module might not load. Looked into only when it has not.
struct ModuleInstallation {
  bool readable = false;  // whether the running kernel's list of modules could be read
  std::string_view file;  // for the running kernel
  List<std::string_view> other_kernels;  // releases that do have one
  std::string_view dkms_source;
  bool has_headers = false;
  std::string_view blocked_by;        // the setting that forbids loading it, and where that is
  std::string_view signature_demand;  // what makes this kernel refuse unsigned modules
};

struct KernelModule {
  bool loaded = false;
  std::string_view version;
  ModuleFlavour flavour = ModuleFlavour::kUnknown;
  ModuleInstallation installation;
  std::optional<bool> uvm_loaded;
  std::optional<uint32_t> uvm_major;
  bool hmm_enabled = false;
  bool preserves_video_memory = false;
};

struct DeviceNumber {
  uint32_t major = 0;
  uint32_t minor = 0;
  bool operator==(const DeviceNumber&) const = default;
};

struct Node {
  std::string_view path;
  bool exists = false;
  bool is_device = false;
  std::optional<DeviceNumber> number;
  uint32_t mode = 0;
  uint32_t owner = 0;
  uint32_t group = 0;
  int32_t access_error = 0;  // EACCES is the node's own mode; EPERM is the device cgroup

  bool can_open() const { return exists && is_device && access_error == 0; }
  // Which GPU a /dev/nvidiaN leads to: by its number, or else by its name.
  std::optional<uint32_t> gpu_minor() const;
};

struct Nodes {
  Node control;
  Node uvm;
  List<Node> gpus;    // every /dev/nvidiaN that exists
  Node dxg;           // WSL2's way to the Windows driver
  List<Node> jetson;  // those that exist, of the ones that CUDA needs
  // Why libcuda could not make a missing node for this process. If it could, a node's absence
  // means nothing until cuInit has got that far.
  std::string_view creation_obstacle;
};

// Looked at only after an MPS error.
struct MpsPipes {
  std::string_view folder;
  bool has_control = false;
  std::optional<Node> closed;  // the first step of the path to the socket that shuts this user out
};

struct ProcessState {
  uint32_t user = 0;
  bool forked = false;  // and has run no program since
  // The two traces that cuInit leaves, and a fork keeps.
  bool holds_uvm = false;
  bool has_cuda_address_range = false;
  std::optional<bool> cuda_works_here;  // as the libcuda already in this process says, if asked
  bool sanitizer_blocks_cuda_range = false;
  std::optional<std::string_view> asan_options;
  std::optional<uint64_t> address_space_limit_bytes;
  uint64_t address_space_used_bytes = 0;
  std::optional<uint64_t> open_file_limit;
  List<std::string_view> sandbox_denials;  // looked for only after error 304
  List<std::string_view> held_gpus;        // PCI addresses; looked for only after error 46
  int32_t pid = 0;
};

struct Machine {
  Platform platform;
  PciBus bus;
  KernelModule module;
  Nodes nodes;
  std::optional<MpsPipes> mps;
  ProcessState process;
  std::optional<int64_t> boot_time;  // in seconds since 1970
  bool has_slept = false;
  bool kaslr_disabled = false;
};

// One GPU as the kernel module has it.
struct KernelGpu {
  Device device;  // with no UUID if the module has not started the card
  std::optional<uint32_t> minor;
  bool excluded = false;
  bool off_the_bus = false;
  WIRE_FIELDS(device, minor, excluded, off_the_bus)
};

struct GpuProcess {
  int32_t pid = 0;  // in the namespace that the driver uses, which may not be ours
  std::optional<int64_t> memory_bytes;
  WIRE_FIELDS(pid, memory_bytes)
};

struct MemoryHealth {
  int64_t uncorrected_errors = 0;  // since the driver was loaded
  bool repair_pending = false;     // rows to remap, or pages to retire, at the next reset
  bool repair_failed = false;
  WIRE_FIELDS(uncorrected_errors, repair_pending, repair_failed)
  bool operator==(const MemoryHealth&) const = default;
};

enum class FabricState : int32_t { kNone, kWaiting, kFailed, kReady };

// One GPU as NVML has it.
struct GpuState {
  Device device;
  int32_t nvml_error = 0;  // why NVML could not finish with it
  std::optional<int32_t> compute_mode;
  bool mig_enabled = false;
  List<Device> mig_instances;
  FabricState fabric = FabricState::kNone;
  bool unlicensed_vgpu = false;
  MemoryHealth memory;
  List<GpuProcess> processes;
  Vitals vitals;
  WIRE_FIELDS(device, vitals, nvml_error, compute_mode, mig_enabled, mig_instances, fabric,
              unlicensed_vgpu, memory, processes)

  // What NVML said of this MIG instance, or null.
  const Device* find_instance(const Device& instance) const {
    return mig_instances.find([&](const Device& each) { return each.uuid == instance.uuid; });
  }
};

}  // namespace cudaprobe
