// Decides, from the headers alone, whether a GPU and its driver would accept an image.
#include <cstdlib>

#include "tests/fakes/cuda/kernels.h"

namespace fake {
namespace {

constexpr uint32_t kFatbinMagic = 0xba55ed50;
constexpr uint32_t kElfMagic = 0x464c457f;

struct Module {
  std::string ptx;  // empty for an image whose names the fake cannot read
};

// The driver owns them, so to a leak checker they are not lost.
std::set<const Module*>& modules() {
  static auto* const loaded = new std::set<const Module*>;
  return *loaded;
}

template <class T>
T field(const char* bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes + offset, sizeof value);
  return value;
}

// "8.5" gives 85.
int tenths(const char* text) {
  char* end = nullptr;
  const long major = std::strtol(text, &end, 10);
  return static_cast<int>(10 * major + (*end == '.' ? end[1] - '0' : 0));
}

bool cubin_runs(int architecture, const Device& device) {
  return architecture / 10 == device.capability() / 10 && architecture <= device.capability();
}

int compile_ptx(int version, int architecture, const Device& device) {
  if (variable("CUDA_DISABLE_PTX_JIT") == "1") return kJitDisabled;
  if (version > tenths(machine().text("ptx_version").c_str())) return kUnsupportedPtxVersion;
  return architecture <= device.capability() ? kSuccess : kInvalidPtx;
}

int load_ptx(const char* text, const Device& device) {
  const char* version = std::strstr(text, ".version ");
  const char* target = std::strstr(text, ".target sm_");
  if (!version) return kInvalidImage;
  if (!target) return kInvalidPtx;
  return compile_ptx(tenths(version + 9), std::stoi(target + 11), device);
}

int load_cubin(const char* elf, const Device& device) {
  const auto flags = field<uint32_t>(elf, 48);
  const int abi_version = field<uint8_t>(elf, 8);
  const auto architecture = static_cast<int>((abi_version >= 8 ? flags >> 8 : flags) & 0xff);
  return cubin_runs(architecture, device) ? kSuccess : kNoBinaryForGpu;
}

int load_fatbin(const char* fatbin, const Device& device) {
  const bool ptx_only = variable("CUDA_FORCE_PTX_JIT") == "1";
  const char* entry = fatbin + field<uint16_t>(fatbin, 6);
  const char* end = entry + field<uint64_t>(fatbin, 8);
  int result = kNoBinaryForGpu;
  for (; entry < end; entry += field<uint32_t>(entry, 4) + field<uint64_t>(entry, 8)) {
    const int kind = field<uint16_t>(entry, 0);
    const int architecture = field<int32_t>(entry, 28);
    if (kind == 2 && !ptx_only && cubin_runs(architecture, device)) return kSuccess;
    if (kind == 1 && architecture <= device.capability() && result != kSuccess) {
      const int version = 10 * field<uint16_t>(entry, 26) + field<uint16_t>(entry, 24);
      result = compile_ptx(version, architecture, device);
    }
  }
  return result;
}

}  // namespace

extern "C" {

int cuModuleLoadData(Module** module, const char* image) {
  return context_call(__func__, [&](Device& device) -> int {
    if (!module || !image) return kInvalidValue;
    const uint32_t magic = strnlen(image, 4) == 4 ? field<uint32_t>(image, 0) : 0;
    const bool is_text = magic != kFatbinMagic && magic != kElfMagic;
    const auto load = is_text ? load_ptx : magic == kElfMagic ? load_cubin : load_fatbin;
    if (const int error = load(image, device)) return error;
    *module = new Module{is_text ? image : ""};
    modules().insert(*module);
    return kSuccess;
  });
}

int cuModuleUnload(Module* module) {
  return context_call(__func__, [&](Device&) {
    if (modules().erase(module) == 0) return kInvalidHandle;
    delete module;
    return kSuccess;
  });
}

int cuModuleGetFunction(const Kernel** function, const Module* module, const char* name) {
  return context_call(__func__, [&](Device&) -> int {
    if (!module) return kInvalidHandle;
    if (!name) return kInvalidValue;
    const Kernel* kernel = Kernel::find(name);
    const bool absent = !module->ptx.empty() &&
                        module->ptx.find(std::string(".entry ") + name) == std::string::npos;
    return kernel && !absent ? put(function, kernel) : kNotFound;
  });
}
}

}  // namespace fake
