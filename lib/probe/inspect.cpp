#include "lib/probe/inspect.h"

#include "lib/base/strings.h"
#include "lib/model/libraries/cuda_releases.h"
#include "lib/probe/device_query.h"
#include "lib/probe/machine_state.h"
#include "lib/probe/reading.h"

namespace cudaprobe {
namespace {

Result<List<Device>> described_devices(Arena& arena, std::string_view list) {
  List<Device> devices;
  for (size_t end = 0; end != std::string_view::npos; list = drop(list, end + 1)) {
    end = list.find_first_of(",;");  // CMake and PyTorch write such lists with semicolons
    const std::string_view entry = trim(take(list, end));
    const std::optional<Capability> capability = parse_capability(entry);
    if (!capability) {
      return invalid_argument({"\"", entry, "\" is not an architecture such as sm_90, 90 or 9.0"});
    }
    if (std::ranges::count(devices, capability, &Device::capability) > 0) continue;
    if (devices.size() == kMaxArchitectures) {
      return invalid_argument({"more than ", kMaxArchitectures, " architectures"});
    }
    devices.push(arena,
                 {.name = architecture_option(arena, *capability), .capability = capability});
  }
  return devices;
}

Result<std::optional<int32_t>> described_driver(const char* text) {
  if (text == nullptr) return std::optional<int32_t>();
  const std::optional<int32_t> version = parse_driver_as_cuda_version(trim(text));
  if (version) return version;
  return invalid_argument(
      {"\"", text,
       "\" is neither a driver such as 535 or 535.104.05 nor a CUDA version such as 12.2"});
}

bool depends_on_the_driver(const Binary& binary) {
  const auto is_cuda = [](const Need& need) { return cuda_library_named(need.name) != nullptr; };
  return !binary.code.modules.empty() || binary.needs.find(is_cuda) ||
         cuda_library_named(binary.soname);
}

}  // namespace

Status observe_binaries(Probe& probe, const InspectRequest& request) {
  Observation& seen = probe.seen;

  TRY_LET(driver, described_driver(request.driver));
  if (request.architectures != nullptr) {
    if (!probe.settings.selector.terms.empty()) {
      return invalid_argument({"give either architectures or a selector of this machine's GPUs"});
    }
    TRY_LET(devices, described_devices(probe.arena, request.architectures));
    seen.devices = devices;
  }
  probe.request.assumed_cuda_version = driver;
  Step step = {.stage = Stage::kReadBinaries,
               .read = {.is_about_another_machine = request.architectures != nullptr || driver}};
  step.read.paths.push_all(probe.arena, request.paths);

  TRY(read_system(probe));
  step.duration_ns = probe.workers.time_left().count();
  if (probe.system) TRY(read_files(probe, step));
  if (!seen.inspection) {
    seen.inspection = {.is_about_another_machine = step.read.is_about_another_machine};
    seen.inspection->unread.push(probe.arena, probe.workers.time_left() > Duration::zero()
                                                  ? "the worker that read them was ended"
                                                  : "the deadline passed before all was read");
  }
  if (request.architectures != nullptr || !seen.inspection->binaries.find(depends_on_the_driver))
    return {};
  TRY(describe_devices(probe));
  return investigate_failure(probe);
}

}  // namespace cudaprobe
