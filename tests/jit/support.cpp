#include "tests/jit/support.h"

#include <elf.h>

#include <cstring>
#include <stdexcept>

namespace test {
namespace {

template <class T>
T* present(T* pointer, const std::string& why_not) {
  if (pointer == nullptr) throw std::runtime_error(why_not);
  return pointer;
}

template <class T>
T read_at(const std::string& bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.substr(offset, sizeof value).data(), sizeof value);
  return value;
}

}  // namespace

Program::Program(const std::string& source, cudaprobe_compile_options options,
                 const Strings& words) {
  std::vector<const char*> pointers;
  for (const std::string& word : words) pointers.push_back(word.c_str());
  options.size = sizeof options;
  options.flags = pointers.data();
  options.flag_count = pointers.size();
  cudaprobe_program* program = nullptr;
  char* log = nullptr;
  cudaprobe_error error;
  failure_ = failure_of(cudaprobe_program_compile(source.c_str(), &options, &program, &log, &error),
                        error);
  program_.reset(program, cudaprobe_program_free);
  log_ = present(log, "there is no log");
  cudaprobe_text_free(log);
}

const cudaprobe_program* Program::get() const {
  return present(program_.get(), failure_.message);
}

std::string Program::image() const {
  const cudaprobe_program_info& info = *cudaprobe_program_describe(get());
  return {static_cast<const char*>(info.image), info.image_bytes};
}

cudaprobe_kernel_usage Program::kernel(size_t index) const {
  return *present(cudaprobe_program_kernel_at(get(), index), "there is no such kernel");
}

Memory::Memory(const Context& context, const Floats& values) : count_(values.size()) {
  cudaprobe_memory* memory = nullptr;
  const size_t bytes = count_ * sizeof(float);
  REQUIRE(cudaprobe_memory_allocate(context.get(), bytes, &memory, nullptr) == CUDAPROBE_OK);
  memory_.reset(memory, cudaprobe_memory_free);
  REQUIRE(cudaprobe_memory_write(memory, 0, values.data(), bytes, nullptr) == CUDAPROBE_OK);
}

Floats Memory::read() const {
  Floats values(count_);
  cudaprobe_error error;
  const auto status =
      cudaprobe_memory_read(get(), 0, values.data(), count_ * sizeof(float), &error);
  CHECK(failure_of(status, error) == kOk);
  return values;
}

Kernel::Kernel(const Context& context, const std::string& image, const std::string& name) {
  cudaprobe_module* module = nullptr;
  cudaprobe_kernel* kernel = nullptr;
  cudaprobe_error error;
  auto status = cudaprobe_module_load(context.get(), image.data(), image.size(), &module, &error);
  if (status == CUDAPROBE_OK) status = cudaprobe_kernel_open(module, name.c_str(), &kernel, &error);
  cudaprobe_module_free(module);
  failure_ = failure_of(status, error);
  kernel_.reset(kernel, cudaprobe_kernel_free);
}

const cudaprobe_kernel* Kernel::get() const {
  return present(kernel_.get(), failure_.message);
}

cudaprobe_occupancy Kernel::occupancy(uint32_t threads, uint32_t shared_bytes) const {
  cudaprobe_occupancy found{};
  REQUIRE(cudaprobe_kernel_occupancy(get(), threads, shared_bytes, &found, nullptr) ==
          CUDAPROBE_OK);
  return found;
}

std::string install_nvrtc(const Machine& machine, const std::string& toolkit, int major, int minor,
                          const std::string& architectures) {
  const std::string folder = machine.root() + toolkit + "/";
  const std::string version = std::to_string(major) + "." + std::to_string(minor);
  const std::string builtins = build_path("tests/fakes/nvrtc/libbuiltins-" + version + ".so");
  if (exists(builtins)) copy_file(builtins, folder + "libnvrtc-builtins.so." + version);
  write_file(folder + "nvrtc.txt", replaced(version, ".", " ") + " " + architectures);
  std::string file = folder + "libnvrtc.so." + (major == 11 ? "11.2" : std::to_string(major));
  copy_file(build_path("tests/fakes/nvrtc/libnvrtc.so"), file);
  return file;
}

std::string machine_code(const std::string& cubin, const std::string& kernel) {
  const auto header = read_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](size_t index) {
    return read_at<Elf64_Shdr>(cubin, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  for (size_t index = 0; index < header.e_shnum; ++index) {
    const char* name = &cubin.at(section(header.e_shstrndx).sh_offset + section(index).sh_name);
    if (name == ".text." + kernel)
      return cubin.substr(section(index).sh_offset, section(index).sh_size);
  }
  throw std::runtime_error("the cubin has no code for " + kernel);
}

}  // namespace test
