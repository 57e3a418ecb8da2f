// A plugin that leaves a child of its own to be reaped later.
#include "lib/os/child_process.h"
#include "lib/os/process.h"

extern "C" [[gnu::visibility("default")]] bool abandon_child(const char* program) {
  using namespace cudaprobe;
  Arena arena;
  const auto child = ChildProcess::start(arena, {.path = program}, own_variables(arena));
  if (child) child->collect_later();
  return static_cast<bool>(child);
}
