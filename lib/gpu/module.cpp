#include "lib/gpu/module.h"

#include <array>

#include "lib/base/strings.h"

namespace cudaprobe {

Result<Module> Module::load(const Context& context, const void* image) {
  CuModule module = nullptr;
  TRY(context.driver().cuModuleLoadData(&module, image));
  return Module(module, context.driver());
}

Result<Module> Module::load_with_log(const Context& context, const void* image) {
  std::array<char, sizeof(Error::message)> log{};
  std::array<int, 2> options = {kJitErrorLog, kJitErrorLogBytes};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers in this form
  std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size() - 1)};
  CuModule module = nullptr;
  const Status loaded = context.driver().cuModuleLoadDataEx(&module, image, options.size(),
                                                            options.data(), values.data());
  if (loaded) return Module(module, context.driver());
  return reworded(loaded.error(),
                  {loaded.error().message, log[0] == '\0' ? "" : ": ", trim(log.data())});
}

Result<CuKernel> Module::kernel(const char* name) const {
  CuKernel kernel = nullptr;
  TRY(module_.get_deleter().driver->cuModuleGetFunction(&kernel, module_.get(), name));
  return kernel;
}

}  // namespace cudaprobe
