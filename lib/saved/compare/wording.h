// The types whose values or items need more than their lists of fields to read well.
#pragma once

#include "lib/saved/compare/part.h"

namespace cudaprobe::comparing {

constexpr std::string_view kPresent = "present";

// Two values get the same text only if what sets them apart is noise.
std::string_view text_of(const Reading& reading, const Part& part, std::string_view text);
std::string_view text_of(const Reading& reading, const Part& part, double number);
std::string_view integer_text(Arena& arena, std::string_view field, uint64_t bits, bool is_signed);

std::string_view text_of(const Reading& reading, const Part& part, const Capability& capability);
std::string_view text_of(const Reading& reading, const Part& part, const ToolkitVersion& version);
std::string_view text_of(const Reading& reading, const Part& part, const Image& image);
std::string_view text_of(const Reading& reading, const Part& part, const DeviceNumber& number);
std::string_view text_of(const Reading& reading, const Part& part, const PcieLink& link);
std::string_view text_of(const Reading& reading, const Part& part, const LibraryFile& file);
std::string_view text_of(const Reading& reading, const Part& part, const Variable& variable);
std::string_view text_of(const Reading& reading, const Part& part, const Node& node);
std::string_view text_of(const Reading& reading, const Part& part, const List<GpuProcess>& users);
std::optional<std::string_view> text_of(const Reading& reading, const Part& part,
                                        const Check& check);
std::optional<std::string_view> text_of(const Reading& reading, const Part& part,
                                        const List<Peer>& peers);
std::optional<std::string_view> text_of(const Reading& reading, const Part& part,
                                        const List<Attribute>& attributes);
std::optional<std::string_view> text_of(const Reading& reading, const Part& part,
                                        const List<KernelGpu>& gpus);
std::optional<std::string_view> text_of(const Reading& reading, const Part& part,
                                        const std::optional<LibraryFile>& file);

// An item of any other struct goes by its first field.
Key key_of(const Reading& reading, size_t index, const Device& device);
Key key_of(const Reading& reading, size_t index, const KernelGpu& gpu);
Key key_of(const Reading& reading, size_t index, const PciGpu& gpu);
Key key_of(const Reading& reading, size_t index, const GpuState& state);
Key key_of(const Reading& reading, size_t index, const NvmlReading& nvml);
Key key_of(const Reading& reading, size_t index, const Check& check);
Key key_of(const Reading& reading, size_t index, const Measurement& measurement);
Key key_of(const Reading& reading, size_t index, const Variable& variable);
Key key_of(const Reading& reading, size_t index, const Node& node);

// The source of the GPUs that the probe was about.
constexpr const char* kSelected = "selected";

// CUDA's number for it, as in a report, or else its position.
uint32_t gpu_number(const List<Device>& devices, size_t index);

// Whether it only says where the card sits.
bool is_location(const Attribute& attribute);

// Whether a field's name adds nothing in front of the names inside it.
bool goes_without_saying(std::string_view field);

// "0-3,6", of ascending numbers.
std::string_view ranges_text(Arena& arena, const List<uint32_t>& numbers);

}  // namespace cudaprobe::comparing
