#include "lib/host/libraries/libraries.h"

#include <link.h>

#include <cstdlib>

#include "lib/base/scratch_arena.h"
#include "lib/base/strings.h"
#include "lib/host/program/privilege.h"
#include "lib/os/files.h"

namespace cudaprobe {
namespace {

constexpr size_t kMaxEnvironmentBytes = size_t{8} << 20;

template <class T>
const T* at_address(uintptr_t address) {
  return reinterpret_cast<const T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

bool holds_address(const dl_phdr_info& object, uintptr_t address) {
  const std::span segments(object.dlpi_phdr, object.dlpi_phnum);
  return std::any_of(segments.begin(), segments.end(), [&](const Elf64_Phdr& segment) {
    return segment.p_type == PT_LOAD &&
           address - (object.dlpi_addr + segment.p_vaddr) < segment.p_memsz;
  });
}

// From memory, since the file may have been replaced or removed.
Linkage mapped_linkage(Arena& arena, const dl_phdr_info& object) {
  Linkage linkage;
  const Elf64_Dyn* entries = nullptr;
  for (const Elf64_Phdr& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    const uintptr_t address = object.dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_DYNAMIC) entries = at_address<Elf64_Dyn>(address);
    if (segment.p_type == PT_INTERP) linkage.interpreter = arena.copy(at_address<char>(address));
  }
  if (entries == nullptr) return linkage;
  uintptr_t texts = 0;
  for (const Elf64_Dyn* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) texts = entry->d_un.d_ptr;
  }
  // The loader relocates this address only where the section is writable.
  if (!holds_address(object, texts)) texts += object.dlpi_addr;
  const auto text_at = [&](uint64_t offset) -> Result<std::string_view> {
    return arena.copy(at_address<char>(texts + offset));
  };
  for (const Elf64_Dyn* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_NEEDED) ignore(add_dynamic_entry(arena, linkage, *entry, text_at));
  }
  return linkage;
}

struct Process {
  Arena& arena;
  List<Requester> objects;
  size_t own_object = 0;  // the one that holds this code
};

int add_object(dl_phdr_info* object, size_t /*size*/, void* data) {
  Process& process = *static_cast<Process*>(data);
  if (holds_address(*object, reinterpret_cast<uintptr_t>(&add_object))) {
    process.own_object = process.objects.size();
  }
  Arena& arena = process.arena;
  process.objects.push(arena, {arena.copy(object->dlpi_name), mapped_linkage(arena, *object)});
  return 0;
}

Process read_process(Arena& arena) {
  Process process{arena};
  dl_iterate_phdr(add_object, &process);
  for (Requester& object : process.objects) {
    if (&object == process.objects.begin()) {
      const Result<std::string_view> executable = real_path(arena, "/proc/self/exe");
      object.path = executable ? *executable : "";
    } else if (contains(object.path, "/")) {
      object.path = absolute_path(arena, object.path);
    }
  }
  return process;
}

std::optional<Candidate> find_loaded(const Process& process, std::string_view soname) {
  const Requester* object = process.objects.find(
      [soname](const Requester& each) { return each.linkage.soname == soname; });
  if (object == nullptr) return std::nullopt;
  const Result<FileStatus> status = file_status(process.arena, object->path);
  return Candidate{.file = {object->path, FoundBy::kAlreadyLoaded},
                   .id = status ? status->id : FileId()};
}

// A privileged executable may have been linked into any folder, so its $ORIGIN is not trusted.
std::string_view without_origin(Arena& arena, std::string_view list) {
  List<std::string_view> kept;
  for (const std::string_view entry : split(arena, list, ':')) {
    if (!contains(entry, "$ORIGIN") && !contains(entry, "${ORIGIN}")) kept.push(arena, entry);
  }
  return join(arena, kept, ":");
}

struct OwnSearch {
  Loader loader;
  SearchPath path;
};

OwnSearch own_search(const Process& process, std::string_view root) {
  Arena& arena = process.arena;
  Requester executable = process.objects.empty() ? Requester() : process.objects[0];
  for (auto* list : {&executable.linkage.rpath, &executable.linkage.runpath}) {
    if (*list && is_privileged()) *list = without_origin(arena, **list);
  }
  List<Requester> chain;
  if (process.own_object != 0 && process.own_object < process.objects.size()) {
    chain.push(arena, process.objects[process.own_object]);
  }
  chain.push(arena, executable);
  const Loader loader(arena, root, kNativeTarget, executable.linkage.interpreter);
  return {loader, loader.search_path(arena, chain, startup_library_path(arena).value_or(""))};
}

}  // namespace

std::optional<LibraryFile> find_library(Arena& arena, std::string_view root,
                                        std::string_view soname) {
  const Process process = read_process(arena);
  std::optional<Candidate> found = find_loaded(process, soname);
  if (!found) {
    OwnSearch search = own_search(process, root);
    found = search.loader.find(search.path, soname);
  }
  if (!found) return std::nullopt;
  return found->file;
}

List<Candidate> library_candidates(Arena& arena, std::string_view root, std::string_view soname) {
  const Process process = read_process(arena);
  List<Candidate> all;
  const std::optional<Candidate> loaded = find_loaded(process, soname);
  if (loaded) all.push(arena, *loaded);
  OwnSearch search = own_search(process, root);
  for (const Candidate& each : search.loader.candidates(search.path, soname)) {
    if (!loaded || each.id != loaded->id) all.push(arena, each);
  }
  return all;
}

List<Requester> loaded_objects(Arena& arena) {
  return read_process(arena).objects;
}

std::optional<std::string_view> startup_library_path(Arena& arena) {
  constexpr std::string_view kPrefix = "LD_LIBRARY_PATH=";
  std::optional<std::string_view> value;
  if (is_privileged()) return value;
  ScratchArena scratch(arena);
  Result<std::string_view> variables =
      read_file(scratch, "/proc/self/environ", kMaxEnvironmentBytes);
  if (!variables) {
    const char* current = secure_getenv("LD_LIBRARY_PATH");
    if (current != nullptr) value = arena.copy(current);
    return value;
  }
  while (!variables->empty()) {  // of several, the loader takes the last
    const std::string_view variable = next_field(*variables, '\0');
    if (starts_with(variable, kPrefix)) value = arena.copy(drop(variable, kPrefix.size()));
  }
  return value;
}

}  // namespace cudaprobe
