#include "lib/elf/driver_stub.h"

#include "lib/base/strings.h"
#include "lib/elf/symbols.h"

namespace cudaprobe {

// The driver's own library is tens of megabytes, and WSL2's small one opens the real one.
bool is_driver_stub(const ElfFile& elf) {
  constexpr uint64_t kLargestStubBytes = uint64_t{1} << 20;
  constexpr std::string_view kSystemCalls[] = {"open", "ioctl", "dlsym", "syscall", "getenv"};
  if (elf.bytes().size() > kLargestStubBytes || elf.header().e_shoff == 0) return false;
  bool calls_system = false;
  const Status listed = for_each_symbol(elf, SymbolKind::kUndefined, [&](const Symbol& symbol) {
    for (const std::string_view call : kSystemCalls) calls_system |= contains(symbol.name, call);
  });
  const auto has_init = defines_symbol(elf, "cuInit");
  return listed && !calls_system && has_init && *has_init;
}

}  // namespace cudaprobe
