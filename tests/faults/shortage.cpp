#include "tests/faults/shortage.h"

#include <dirent.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <set>
#include <string>

#include "lib/base/arena.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" int __real_open64(const char* path, int flags, mode_t mode);

namespace test {
namespace {

Counts* map_counts() {
  const char* path = std::getenv("SHORTAGE_COUNTS");
  const int file = path ? __real_open64(path, O_RDWR, 0) : -1;
  void* counts = mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (counts == MAP_FAILED) std::abort();
  close(file);
  return static_cast<Counts*>(counts);
}

bool refuses(Resource resource, int code) {
  static Counts* const counts = map_counts();
  static const char* const shortage = std::getenv("SHORTAGE");
  const int kind = static_cast<int>(resource);
  const long nth = ++std::atomic_ref(counts->requests[kind]);
  if (!shortage || shortage[0] - '0' != kind || std::stol(shortage + 2) != nth) return false;
  ++counts->refusals;
  errno = code;
  return true;
}

std::mutex held_mutex;

std::set<void*>& held() {
  static auto* const blocks = new std::set<void*>;
  return *blocks;
}

void forget(void* block) {
  const std::lock_guard lock(held_mutex);
  held().erase(block);
}

template <class Allocate>
void* from_heap(Allocate allocate) {
  if (refuses(Resource::kHeap, ENOMEM)) return nullptr;
  void* block = allocate();
  const std::lock_guard lock(held_mutex);
  held().insert(block);
  return block;
}

}  // namespace

size_t heap_blocks_held() {
  return held().size();
}

// Declares the real function, and begins the one that takes its place. meson.build lists the names.
#define WRAP(Type, name, parameters)        \
  extern "C" Type __real_##name parameters; \
  extern "C" Type __wrap_##name parameters

WRAP(void*, malloc, (size_t size)) {
  return from_heap([=] { return __real_malloc(size); });
}

WRAP(void*, calloc, (size_t count, size_t size)) {
  return from_heap([=] { return __real_calloc(count, size); });
}

WRAP(void*, realloc, (void* block, size_t size)) {
  return from_heap([=] {
    forget(block);
    return __real_realloc(block, size);
  });
}

WRAP(void*, strdup, (const char* text)) {
  return from_heap([=] { return __real_strdup(text); });
}

WRAP(void, free, (void* block)) {
  forget(block);
  __real_free(block);
}

WRAP(void*, _ZN9cudaprobe5Arena8allocateEmm,
     (cudaprobe::Arena * arena, size_t count, size_t size)) {
  if (refuses(Resource::kArena, ENOMEM)) arena->mark_failed();
  return __real__ZN9cudaprobe5Arena8allocateEmm(arena, count, size);
}

// Its result is a string_view, which C cannot name.
struct View {
  size_t size;
  const char* data;
};
WRAP(View, _ZN9cudaprobe5Arena6concatESt16initializer_listINS_5PieceEE,
     (cudaprobe::Arena * arena, cudaprobe::Pieces pieces)) {
  if (refuses(Resource::kArena, ENOMEM)) arena->mark_failed();
  return __real__ZN9cudaprobe5Arena6concatESt16initializer_listINS_5PieceEE(arena, pieces);
}

// Meson asks for large files, which renames open.
WRAP(int, open64, (const char* path, int flags, mode_t mode)) {
  return refuses(Resource::kSystem, EMFILE) ? -1 : __real_open64(path, flags, mode);
}

WRAP(DIR*, opendir, (const char* path)) {
  const bool is_refused = refuses(Resource::kSystem, EMFILE) || refuses(Resource::kHeap, ENOMEM);
  return is_refused ? nullptr : __real_opendir(path);
}

WRAP(int, socketpair, (int domain, int type, int protocol, int* ends)) {
  return refuses(Resource::kSystem, EMFILE) ? -1 : __real_socketpair(domain, type, protocol, ends);
}

WRAP(int, memfd_create, (const char* name, unsigned flags)) {
  return refuses(Resource::kSystem, EMFILE) ? -1 : __real_memfd_create(name, flags);
}

WRAP(int, signalfd, (int file, const sigset_t* signals, int flags)) {
  return refuses(Resource::kSystem, EMFILE) ? -1 : __real_signalfd(file, signals, flags);
}

WRAP(pid_t, fork, ()) {
  return refuses(Resource::kSystem, EAGAIN) ? -1 : __real_fork();
}

WRAP(int, posix_spawn,
     (pid_t * pid, const char* path, const void* actions, const void* attributes, char** arguments,
      char** environment)) {
  if (refuses(Resource::kSystem, EAGAIN) || refuses(Resource::kHeap, ENOMEM)) return errno;
  return __real_posix_spawn(pid, path, actions, attributes, arguments, environment);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const void* attributes, void* (*run)(void*), void* argument)) {
  if (refuses(Resource::kSystem, EAGAIN)) return errno;
  return __real_pthread_create(thread, attributes, run, argument);
}

}  // namespace test
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
