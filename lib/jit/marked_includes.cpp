#include "lib/jit/marked_includes.h"

#include <algorithm>

#include "lib/base/strings.h"
#include "lib/base/text.h"
#include "lib/os/files.h"

namespace cudaprobe {
namespace {

constexpr std::string_view kIncludePath = "--include-path=";
constexpr std::string_view kPreInclude = "--pre-include=";

// The `"name"` or `<name>` of a line that is an #include, or empty.
std::string_view included_by(std::string_view line) {
  for (const std::string_view word : {"#", "include"}) {
    line = trim(line);
    if (!starts_with(line, word)) return "";
    line = drop(line, word.size());
  }
  line = trim(line);
  if (!starts_with(line, "\"") && !starts_with(line, "<")) return "";
  return take(line, line.find(line.front() == '<' ? '>' : '"', 1) + 1);  // npos + 1 is 0
}

// NVRTC matches an in-memory header by the name as it is spelt, and one spelling may stand for
// several files. So each file is named by its path, and each #include of it is made to say that.
class IncludeReader {
 public:
  IncludeReader(Arena& arena, const Source& source) : arena_(arena), given_(source) {}

  std::optional<Source> run() {
    Source source = given_;
    files_.push_all(arena_, given_.headers);
    source.options.general = {};
    for (std::string_view option : given_.options.general) {
      const std::string_view path =
          starts_with(option, kPreInclude) ? gather(drop(option, kPreInclude.size()), ".") : "";
      if (!path.empty()) option = arena_.concat({kPreInclude, path});
      source.options.general.push(arena_, option);
    }
    source.main.text = with_paths_spelt_out(given_.main);
    source.headers = {};
    while (source.headers.size() < files_.size() && arena_.status()) {  // files_ grows meanwhile
      const SourceFile file = files_[source.headers.size()];
      source.headers.push(arena_, {file.name, with_paths_spelt_out(file)});
    }
    return met_mark_ && !is_over_limit_ ? std::optional(source) : std::nullopt;
  }

 private:
  struct Known {
    FileId id;
    std::string_view path;
  };

  std::string_view with_paths_spelt_out(SourceFile file) {
    Text text;
    for (std::string_view rest = without_byte_order_mark(file.text); !rest.empty();) {
      const std::string_view line = next_field(rest, '\n');
      const std::string_view spelt = included_by(line);
      const std::string_view path =
          spelt.empty() ? ""
                        : gather(take(drop(spelt, 1), spelt.size() - 2),
                                 spelt.front() == '"' ? folder_name(file.name) : "");
      if (path.empty()) {
        text.append({line, '\n'});
      } else {
        text.append({"#include \"", path, '"', drop(line, line.find(spelt) + spelt.size()), '\n'});
      }
    }
    return text.copy_to(arena_);
  }

  // The path under which the file is now in memory. Empty leaves it to NVRTC, as for the toolkit's.
  std::string_view gather(std::string_view name, std::string_view own_folder) {
    if (std::ranges::count(given_.headers, name, &SourceFile::name) != 0) return "";
    if (starts_with(name, "/")) return load(name).value_or("");
    if (!own_folder.empty()) {
      if (const auto path = load(arena_.concat({own_folder, '/', name}))) return *path;
    }
    for (const std::string_view option : given_.options.general) {
      if (!starts_with(option, kIncludePath)) continue;
      const std::string_view folder = drop(option, kIncludePath.size());
      if (const auto path = load(arena_.concat({folder, '/', name}))) return *path;
    }
    return "";
  }

  // Nothing if there is no such file. A file keeps its first path, for the sake of #pragma once.
  std::optional<std::string_view> load(std::string_view path) {
    const Result<FileStatus> status = file_status(arena_, path);
    if (!status || status->is_folder()) return std::nullopt;
    const Known* known = known_.find([&](const Known& each) { return each.id == status->id; });
    if (known != nullptr) return known->path;
    const bool can_be_spelt = path.find_first_of("\"\r\n") == std::string_view::npos;
    if (!status->is_regular() || !can_be_spelt) return "";
    is_over_limit_ |= status->size_bytes > bytes_left_;
    if (is_over_limit_) return "";
    const Result<std::string_view> text = read_file(arena_, path, bytes_left_);
    if (!text) return "";
    bytes_left_ -= text->size();
    met_mark_ |= without_byte_order_mark(*text).size() < text->size();
    known_.push(arena_, {status->id, path});
    files_.push(arena_, {path, *text});
    return path;
  }

  Arena& arena_;
  const Source& given_;
  List<SourceFile> files_;
  List<Known> known_;
  size_t bytes_left_ = kMaxSourceBytes;
  bool met_mark_ = false;
  bool is_over_limit_ = false;
};

}  // namespace

std::optional<Source> with_marked_includes_in_memory(Arena& arena, const Source& source) {
  return IncludeReader(arena, source).run();
}

}  // namespace cudaprobe
