#include "lib/os/library.h"

#include <dlfcn.h>

namespace cudaprobe {

Result<void*> open_library(Arena& arena, std::string_view path) {
  const char* file = arena.c_string(path);
  TRY(arena.status());  // dlopen("") would give the program itself
  void* library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return make_error(CUDAPROBE_ERROR_UNAVAILABLE, {dlerror()});
  return library;
}

void* find_symbol(void* library, const char* name) {
  return dlsym(library, name);
}

void close_library(void* library) {
  dlclose(library);
}

OwnedLibrary find_loaded_library(const char* path_or_soname) {
  return OwnedLibrary(dlopen(path_or_soname, RTLD_LAZY | RTLD_NOLOAD));
}

}  // namespace cudaprobe
