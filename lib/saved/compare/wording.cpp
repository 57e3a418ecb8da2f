#include "lib/saved/compare/wording.h"

#include <algorithm>

#include "lib/base/sorted.h"
#include "lib/base/strings.h"
#include "lib/base/units.h"

namespace cudaprobe::comparing {
namespace {

constexpr AttributeId kLocations[] = {"pci_bus_id", "pci_device_id", "pci_domain_id",
                                      "multi_gpu_board_group_id"};

constexpr std::string_view kPlainFields[] = {
    "observation", "subjects", "machine", "all",          "device",        "attributes", "checks",
    "vitals",      "platform", "gpus",    "measurements", "nvml_readings", "readings"};

constexpr std::string_view kCudaVersions[] = {"cuda_driver_version", "cuda_runtime_version",
                                              "cuda_version", "assumed_cuda_version",
                                              "toolkit_version"};

constexpr std::string_view kGpuNode = "/dev/nvidia";

constexpr std::string_view kComputeModes[] = {"default", "exclusive-thread", "prohibited",
                                              "exclusive-process"};

std::string_view mebibytes_text(Arena& arena, double bytes) {
  return arena.concat({General{bytes / kMebibyte}, " MiB"});
}

Key gpu_key(size_t index, const char* source) {
  return {.gpu = static_cast<uint32_t>(index), .source = source};
}

}  // namespace

std::string_view text_of(const Reading& reading, const Part& part, std::string_view text) {
  if (is_pci_address(text)) return "<pci address>";
  if (part.tag == Tag::kVerbatim) return text.empty() ? "(none)" : text;
  return reading.arena.concat({'"', reading.scrubber.scrub(reading.report, text), '"'});
}

std::string_view text_of(const Reading& reading, const Part& part, double number) {
  const bool is_rate = part.tag == Tag::kNoise && number >= 1e8 && number < 1e18;
  if (is_rate) return reading.arena.concat({Fixed{number / 1e9, 1}, "e9"});
  return reading.arena.concat({General{number}});
}

std::string_view integer_text(Arena& arena, std::string_view field, uint64_t bits, bool is_signed) {
  const auto number = static_cast<int64_t>(bits);
  if (is_signed && number < 0) return arena.concat({number});
  if (field == "mode") return arena.concat({ZeroPadded{bits, 4, 8}});
  if (field == "device_id" || field == "throttle_reasons")
    return arena.concat({"0x", ZeroPadded{bits, 2, 16}});
  if (field == "user" || field == "owner") return bits == 0 ? "root" : "not root";
  if (field == "compute_mode" && bits < std::size(kComputeModes)) return kComputeModes[bits];
  if (field.ends_with("_bytes") && bits >= kMebibyte)
    return mebibytes_text(arena, static_cast<double>(bits));
  if (std::ranges::count(kCudaVersions, field) != 0 && bits >= 1000 && bits % 10 == 0)
    return cuda_version_text(arena, static_cast<int32_t>(number));
  return arena.concat({bits});
}

std::string_view text_of(const Reading& reading, const Part& /*part*/,
                         const Capability& capability) {
  return reading.arena.concat({capability.major, '.', capability.minor});
}

std::string_view text_of(const Reading& reading, const Part& /*part*/,
                         const ToolkitVersion& version) {
  return toolkit_version_text(reading.arena, version);
}

std::string_view text_of(const Reading& reading, const Part& /*part*/, const Image& image) {
  const std::string_view name = image_name(reading.arena, image);
  if (image.ptx_version == 0) return name;
  return reading.arena.concat(
      {name, " (PTX ", image.ptx_version / 10, '.', image.ptx_version % 10, ')'});
}

std::string_view text_of(const Reading& reading, const Part& /*part*/, const DeviceNumber& number) {
  return reading.arena.concat({number.major, ':', number.minor});
}

std::string_view text_of(const Reading& reading, const Part& /*part*/, const PcieLink& link) {
  return reading.arena.concat({"generation ", link.generation, " x", link.lanes});
}

std::string_view text_of(const Reading& reading, const Part& part, const LibraryFile& file) {
  return text_of(reading, part, file.path);
}

std::string_view text_of(const Reading& reading, const Part& part, const Variable& variable) {
  return text_of(reading, part, variable.value);
}

std::string_view text_of(const Reading& /*reading*/, const Part& /*part*/, const Node& node) {
  return node.exists ? kPresent : "absent";
}

std::string_view text_of(const Reading& reading, const Part& /*part*/,
                         const List<GpuProcess>& users) {
  double bytes = 0;
  for (const GpuProcess& user : users) bytes += static_cast<double>(user.memory_bytes.value_or(0));
  if (bytes == 0) return reading.arena.concat({users.size()});
  return reading.arena.concat({users.size(), " with ", mebibytes_text(reading.arena, bytes)});
}

// The detail of a hang has its duration, and that of a wrong result has whatever came out.
std::optional<std::string_view> text_of(const Reading& reading, const Part& /*part*/,
                                        const Check& check) {
  if (check.outcome == Outcome::kSkipped) return std::nullopt;
  if (check.has_wrong_result()) return "wrong result";
  const std::string_view why = check.was_refused()
                                   ? reading.scrubber.scrub(reading.report, check.detail)
                                   : name_of(check.signal);
  return reading.arena.concat({name_of(check.outcome), why.empty() ? "" : ": ", why});
}

std::optional<std::string_view> text_of(const Reading& reading, const Part& /*part*/,
                                        const List<Peer>& peers) {
  if (peers.empty()) return std::nullopt;
  if (std::ranges::all_of(peers, &Peer::accessible)) return "all reach each other";
  Arena& arena = reading.arena;
  const List<Device>& devices = reading.saved.observation.devices;
  List<std::string_view> phrases;
  for (size_t from = 0; from < devices.size(); ++from) {
    List<uint32_t> reached;
    for (const Peer& peer : peers) {
      if (peer.from_device == from && peer.accessible)
        insert_sorted(arena, reached, gpu_number(devices, peer.to_device));
    }
    if (reached.empty()) continue;
    phrases.push(arena,
                 arena.concat({gpu_number(devices, from), " to ", ranges_text(arena, reached)}));
  }
  return phrases.empty() ? "none reaches another" : join(arena, phrases, "; ");
}

std::optional<std::string_view> text_of(const Reading& /*reading*/, const Part& /*part*/,
                                        const List<Attribute>& attributes) {
  if (attributes.empty()) return std::nullopt;
  return kPresent;
}

std::optional<std::string_view> text_of(const Reading& /*reading*/, const Part& /*part*/,
                                        const List<KernelGpu>& gpus) {
  if (gpus.empty()) return std::nullopt;
  return kPresent;
}

// The simpler probes look only for a library that they are about to load.
std::optional<std::string_view> text_of(const Reading& reading, const Part& part,
                                        const std::optional<LibraryFile>& file) {
  if (file) return text_of(reading, part, *file);
  const Observation& observation = reading.saved.observation;
  const Stage loading = part.key.name == "nvml" ? Stage::kNvmlInit : Stage::kDriverLoad;
  const bool has_looked =
      observation.subjects[0].installation || find_check(observation.checks, loading) != nullptr;
  return has_looked ? std::optional(kNoName) : std::nullopt;
}

Key key_of(const Reading& /*reading*/, size_t index, const Device& device) {
  return gpu_key(device.ordinal ? static_cast<size_t>(*device.ordinal) : index, kSelected);
}

Key key_of(const Reading& /*reading*/, size_t index, const KernelGpu& /*gpu*/) {
  return gpu_key(index, "kernel module");
}

Key key_of(const Reading& /*reading*/, size_t index, const PciGpu& /*gpu*/) {
  return gpu_key(index, "PCI bus");
}

Key key_of(const Reading& /*reading*/, size_t index, const GpuState& /*state*/) {
  return gpu_key(index, nullptr);
}

Key key_of(const Reading& /*reading*/, size_t index, const NvmlReading& /*nvml*/) {
  return {.name = "readings", .source = index == 0 ? "NVML" : "NVML under load", .absent = nullptr};
}

Key key_of(const Reading& reading, size_t /*index*/, const Check& check) {
  Key key{.name = reading.arena.concat({"check ", check_label(reading.arena, check)}),
          .absent = nullptr};
  if (check.device) key.gpu = gpu_number(reading.saved.observation.devices, *check.device);
  return key;
}

Key key_of(const Reading& /*reading*/, size_t /*index*/, const Measurement& measurement) {
  return {.name = measurement.name, .absent = nullptr};
}

Key key_of(const Reading& /*reading*/, size_t /*index*/, const Variable& variable) {
  return {.name = variable.name, .absent = "not set", .stands_alone = true};
}

Key key_of(const Reading& reading, size_t /*index*/, const Node& node) {
  const auto number = parse_integer<uint32_t>(drop(node.path, kGpuNode.size()));
  if (number && starts_with(node.path, kGpuNode))
    return {.gpu = number, .gpu_prefix = kGpuNode.data()};
  return {.name = reading.scrubber.scrub(reading.report, node.path), .stands_alone = true};
}

uint32_t gpu_number(const List<Device>& devices, size_t index) {
  return static_cast<uint32_t>(devices[index].ordinal.value_or(static_cast<int32_t>(index)));
}

bool is_location(const Attribute& attribute) {
  return std::ranges::count(kLocations, attribute.number, &AttributeId::number) != 0;
}

bool goes_without_saying(std::string_view field) {
  return std::ranges::count(kPlainFields, field) != 0;
}

std::string_view ranges_text(Arena& arena, const List<uint32_t>& numbers) {
  Text out;
  for (size_t i = 0; i < numbers.size(); ++i) {
    const bool follows = i > 0 && numbers[i - 1] + 1 == numbers[i];
    const bool is_followed = i + 1 < numbers.size() && numbers[i] + 1 == numbers[i + 1];
    if (!follows || !is_followed) out.append({follows ? "-" : i > 0 ? "," : "", numbers[i]});
  }
  return out.copy_to(arena);
}

}  // namespace cudaprobe::comparing
