// Prints the file that find_library names, and then the one that dlopen opens.
#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>

#include "lib/host/libraries/libraries.h"

extern "C" void compare_with_dlopen(const char* soname) {
  setenv("LD_LIBRARY_PATH", "/set/too/late", 1);
  cudaprobe::Arena arena;
  const auto found = cudaprobe::find_own_library(arena, soname);
  puts(found ? arena.c_string(found->path) : "none");
  link_map* opened = nullptr;
  if (void* handle = dlopen(soname, RTLD_NOW))
    dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&opened));
  puts(opened != nullptr ? opened->l_name : "none");
}
