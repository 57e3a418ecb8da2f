#include "lib/host/machine/machine.h"

#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

std::optional<int64_t> boot_time(const SystemFiles& files) {
  for (std::string_view lines = files.text({"/proc/stat"}); !lines.empty();) {
    std::string_view line = next_field(lines, '\n');
    if (next_word(line) == "btime") return parse_integer<int64_t>(next_word(line));
  }
  return std::nullopt;
}

}  // namespace

Machine read_machine(const SystemFiles& files) {
  Machine machine;
  machine.platform = read_platform(files);
  machine.bus = read_pci_bus(files);
  machine.module = read_kernel_module(files);
  // A container may mask the module's own files.
  if (machine.bus.gpus.find([](const PciGpu& gpu) { return gpu.driver == "nvidia"; }) != nullptr) {
    machine.module.loaded = true;
  }
  machine.nodes = read_nodes(files, machine.platform);
  machine.process = read_process(files.arena);
  if (machine.module.loaded) {
    machine.boot_time = boot_time(files);
    machine.has_slept =
        parse_integer<int64_t>(files.text({"/sys/power/suspend_stats/success"})) > 0;
    machine.kaslr_disabled = has_word(files.text({"/proc/cmdline"}), "nokaslr");
  } else if (!machine.bus.gpus.empty()) {
    machine.module.installation = read_module_installation(files, machine.platform);
  }
  return machine;
}

}  // namespace cudaprobe
