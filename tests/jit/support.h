// The C interface's JIT calls, made convenient.
#pragma once

#include <memory>

#include "tests/support/compute.h"

namespace test {

class Program {
 public:
  // The options' size and array of words are filled in.
  Program(const std::string& source, cudaprobe_compile_options options, const Strings& words = {});

  const Failure& failure() const { return failure_; }
  const std::string& log() const { return log_; }
  const cudaprobe_program* get() const;  // throws if it did not compile
  std::string image() const;
  std::string architecture() const { return cudaprobe_program_describe(get())->architecture; }
  cudaprobe_kernel_usage kernel(size_t index) const;

 private:
  std::shared_ptr<cudaprobe_program> program_;
  Failure failure_;
  std::string log_;
};

class Memory {
 public:
  Memory(const Context& context, const Floats& values);

  cudaprobe_memory* get() const { return memory_.get(); }
  uint64_t address() const { return cudaprobe_memory_address(get()); }
  Floats read() const;

 private:
  std::shared_ptr<cudaprobe_memory> memory_;
  size_t count_;
};

// Its module is freed at once, so that every use also tests that a kernel keeps it loaded.
class Kernel {
 public:
  Kernel(const Context& context, const std::string& image, const std::string& name);

  const Failure& failure() const { return failure_; }
  const cudaprobe_kernel* get() const;  // throws if it did not load
  const cudaprobe_kernel_info& info() const { return *cudaprobe_kernel_describe(get()); }
  cudaprobe_occupancy occupancy(uint32_t threads, uint32_t shared_bytes) const;

  template <class... Values>
  Failure launch(cudaprobe_launch_options shape, int64_t* elapsed_ns,
                 const Values&... values) const {
    const std::vector<cudaprobe_argument> arguments = {{&values, sizeof values}...};
    shape.size = sizeof shape;
    cudaprobe_error error;
    return failure_of(cudaprobe_kernel_launch(get(), &shape, arguments.data(), arguments.size(),
                                              elapsed_ns, &error),
                      error);
  }

 private:
  std::shared_ptr<cudaprobe_kernel> kernel_;
  Failure failure_;
};

// Installs a fake NVRTC that knows these architectures ("80 90"), and returns its file.
std::string install_nvrtc(const Machine& machine, const std::string& toolkit, int major, int minor,
                          const std::string& architectures);

// The instructions of a kernel in a cubin. The rest of the file records the options.
std::string machine_code(const std::string& cubin, const std::string& kernel);

}  // namespace test
