#include "lib/host/libraries/loader.h"

#include <cctype>
#include <climits>

#include "lib/base/strings.h"
#include "lib/base/text.h"
#include "lib/os/files.h"

namespace cudaprobe {
namespace {

std::string_view processor_name(ElfTarget target) {
  return target.machine == EM_AARCH64 ? "aarch64" : "x86_64";
}

// The path at which the processor's ABI puts glibc's loader.
std::string_view usual_interpreter(ElfTarget target) {
  return target.machine == EM_AARCH64 ? "/lib/ld-linux-aarch64.so.1"
                                      : "/lib64/ld-linux-x86-64.so.2";
}

// Removes "$NAME" or "${NAME}" from the start of the text, if it is there.
bool consume_token(std::string_view& text, std::string_view name) {
  const bool braced = starts_with(text, "${");
  const std::string_view inside = drop(text, braced ? 2 : 1);
  if (!starts_with(inside, name)) return false;
  const std::string_view rest = drop(inside, name.size());
  const char next = rest.empty() ? '\0' : rest[0];
  if (braced ? next != '}' : next == '_' || isalnum(static_cast<unsigned char>(next))) return false;
  text = drop(rest, braced ? 1 : 0);
  return true;
}

}  // namespace

// The folders are compiled into each distribution's loader. Where it really lives tells which.
Loader::Loader(const Host& host, ElfTarget target, std::string_view interpreter)
    : arena_(host.arena),
      root_(host.root),
      folder_(host.process.folder),
      target_(target),
      lib_token_("lib"),
      cache_path_(host.locate({"/etc/ld.so.cache"})) {
  Arena& arena = host.arena;
  const auto add = [this](std::string_view lib) {
    default_folders_.push(arena_, arena_.concat({root_, '/', lib}));
    default_folders_.push(arena_, arena_.concat({root_, "/usr/", lib}));
  };
  if (interpreter.empty()) interpreter = usual_interpreter(target);
  const Result<std::string_view> real = real_path(arena, host.locate({interpreter}));
  const std::string_view home = real ? folder_name(*real) : "";
  const std::string_view multiarch = arena.concat({"lib/", processor_name(target), "-linux-gnu"});
  if (contains(home, "/nix/store/") || contains(home, "/gnu/store/")) {
    default_folders_.push(arena, home);
    cache_path_ = arena.concat({folder_name(home), "/etc/ld.so.cache"});
  } else if (home.ends_with(multiarch)) {
    add(lib_token_ = multiarch);
    add("lib");
  } else if (base_name(home) == "lib64") {
    add(lib_token_ = "lib64");
  } else if (base_name(home) == "lib" && target.machine == EM_X86_64) {
    add("lib");
  } else {
    for (const std::string_view lib : {multiarch, {"lib64"}, {"lib"}}) add(lib);
  }
}

std::string_view Loader::expand(Arena& arena, std::string_view text,
                                std::string_view object_path) const {
  Text expanded;
  while (!text.empty()) {
    const size_t dollar = text.find('$');
    expanded.append({take(text, dollar)});
    text = drop(text, dollar);
    if (text.empty()) break;
    if (consume_token(text, "ORIGIN")) {
      expanded.append({folder_name(object_path)});
    } else if (consume_token(text, "LIB")) {
      expanded.append({lib_token_});
    } else if (consume_token(text, "PLATFORM")) {
      expanded.append({processor_name(target_)});
    } else {
      expanded.append({'$'});
      text = drop(text, 1);
    }
    if (expanded.view().size() > PATH_MAX) break;  // no such path can be opened
  }
  return absolute_path(arena, folder_, expanded.copy_to(arena));
}

SearchPath Loader::search_path(Arena& arena, std::span<const Requester> chain,
                               std::string_view library_path) const {
  SearchPath path;
  const auto add = [&](std::string_view list, FoundBy found_by, std::string_view object_path) {
    if (list.empty()) return;
    const bool is_variable = found_by == FoundBy::kLibraryPath;
    for (size_t end = 0; end != std::string_view::npos; list = drop(list, end + 1)) {
      end = list.find_first_of(is_variable ? ":;" : ":");
      const std::string_view folder = expand(arena, take(list, end), object_path);
      path.folders.push(arena, {folder, found_by, is_variable ? "" : object_path});
    }
  };
  if (chain.empty()) return path;
  const Requester& asker = chain.front();
  for (const Requester& each : chain) {
    if (asker.linkage.runpath || each.linkage.runpath || !each.linkage.rpath) continue;
    add(*each.linkage.rpath, FoundBy::kRpath, each.path);
  }
  add(library_path, FoundBy::kLibraryPath, chain.back().path);
  add(asker.linkage.runpath.value_or(""), FoundBy::kRunpath, asker.path);
  path.asker = asker.path;
  path.skips_default_folders = asker.linkage.skips_default_folders;
  return path;
}

List<CacheEntry> Loader::cache_entries(std::string_view prefix) {
  if (!cache_) cache_ = read_loader_cache(arena_, cache_path_);
  return find_cache_entries(arena_, *cache_, prefix);
}

void Loader::search(const SearchPath& path, std::string_view name,
                    Callback<bool(const Candidate&)> visit) {
  std::optional<SearchFolder> abandoned;  // the rest of its list is not tried
  const auto goes_past = [&](const SearchFolder& place, std::string_view file, bool is_tried) {
    file = confine_to_root(arena_, root_, file);
    Examined examined = examine(arena_, target_, {{file, place.found_by}, place.named_by});
    if (abandoned && abandoned->found_by == place.found_by &&
        abandoned->named_by == place.named_by) {
      is_tried = false;
    }
    if (examined.is_link_loop) abandoned = place;
    if (!is_tried && examined.candidate.passed_over == PassedOver::kNo) {
      examined.candidate.passed_over = PassedOver::kNotTried;
    }
    return visit(examined.candidate);
  };
  Text joined;  // most names lead nowhere, and those are not kept
  const auto goes_past_folder = [&](const SearchFolder& folder) {
    joined.clear();
    joined.append(
        {without_trailing_slashes(confine_to_root(arena_, root_, folder.path)), '/', name, '\0'});
    if (!joined.status()) arena_.mark_failed();
    if (!joined.status() || !link_status(arena_, joined.view().data())) return true;
    return goes_past(folder, arena_.copy(joined.view().data()), true);
  };
  if (contains(name, "/")) {
    const std::string_view file = arena_.copy(expand(arena_, name, path.asker));
    goes_past({.found_by = FoundBy::kRpath, .named_by = path.asker}, file, true);
    return;
  }
  if (!std::all_of(path.folders.begin(), path.folders.end(), goes_past_folder)) return;

  bool is_first = true;
  for (const CacheEntry& entry : cache_entries(name)) {
    if (entry.soname != name) continue;
    const std::string_view file = arena_.concat({root_, entry.path});
    const auto holds_file = [file](std::string_view folder) { return starts_with(file, folder); };
    if (path.skips_default_folders && default_folders_.find(holds_file)) continue;
    const bool is_tried = entry.machine == target_.machine && std::exchange(is_first, false);
    if (!goes_past({.found_by = FoundBy::kCache}, file, is_tried)) return;
  }
  if (path.skips_default_folders) return;
  for (const std::string_view folder : default_folders_) {
    if (!goes_past_folder({folder, FoundBy::kDefault})) return;
  }
}

std::optional<Candidate> Loader::find(const SearchPath& path, std::string_view name) {
  std::optional<Candidate> found;
  search(path, name, [&found](const Candidate& each) {
    if (each.passed_over == PassedOver::kNo) found = each;
    return !found;
  });
  return found;
}

List<Candidate> Loader::candidates(const SearchPath& path, std::string_view name) {
  List<Candidate> all;
  search(path, name, [&](const Candidate& each) {
    const auto is_same = [&each](const Candidate& earlier) {
      const bool same_file = each.id == FileId() ? earlier.file.path == each.file.path  //
                                                 : earlier.id == each.id;
      return same_file &&
             (earlier.passed_over == each.passed_over || earlier.passed_over == PassedOver::kNo);
    };
    if (!all.find(is_same)) all.push(arena_, each);
    return true;
  });
  return all;
}

}  // namespace cudaprobe
