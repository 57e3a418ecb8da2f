#include "lib/elf/file_range.h"

#include "lib/base/strings.h"
#include "lib/base/text.h"

namespace cudaprobe {

Error malformed(Pieces what) {
  return invalid_argument(what);
}

Result<FileRange> FileRange::slice(uint64_t offset, uint64_t size, std::string_view what) const {
  if (offset > size_ || size > size_ - offset) {
    return malformed({"truncated or damaged: it ends before the end of ", what});
  }
  FileRange part(descriptor_, size);
  part.start_ = start_ + offset;
  return part;
}

bool FileRange::starts_with(std::string_view magic) const {
  std::array<char, 32> buffer{};
  const std::span<char> head(buffer.data(), std::min(magic.size(), buffer.size()));
  return read_into(0, std::as_writable_bytes(head)) &&
         std::string_view(head.data(), head.size()) == magic;
}

Status FileRange::read_into(uint64_t offset, std::span<std::byte> buffer) const {
  TRY_LET(part, slice(offset, buffer.size(), "a record"));
  for (size_t done = 0; done < buffer.size();) {
    TRY_LET(size, read_at(descriptor_, part.start_ + done, buffer.subspan(done)));
    if (size == 0) return malformed({"truncated while it was being read"});
    done += size;
  }
  return {};
}

Result<std::string_view> FileRange::read_all(Arena& arena, size_t limit_bytes) const {
  if (size_ > limit_bytes)
    return malformed({"a part is over the limit of ", limit_bytes, " bytes"});
  const std::span<char> content = arena.make_array<char>(size_);
  TRY(arena.status());
  TRY(read_into(0, std::as_writable_bytes(content)));
  return std::string_view(content.data(), content.size());
}

Result<std::string_view> FileRange::read_text(Arena& arena, uint64_t offset) const {
  Text text;
  std::array<char, 256> buffer{};
  for (size_t done = 0; done < kMaxFileTextBytes; done += buffer.size(), offset += buffer.size()) {
    if (offset >= size_) return malformed({"damaged: a name runs past the end of its table"});
    const std::span<char> chunk(buffer.data(), std::min<uint64_t>(buffer.size(), size_ - offset));
    TRY(read_into(offset, std::as_writable_bytes(chunk)));
    const std::string_view bytes(chunk.data(), chunk.size());
    const size_t end = bytes.find('\0');
    text.append({take(bytes, end)});
    if (end != std::string_view::npos) return text.copy_to(arena);
  }
  return malformed({"a name is over the limit of ", kMaxFileTextBytes, " bytes"});
}

Result<RegularFile> open_regular_file(Arena& arena, std::string_view path) {
  TRY_LET(status, file_status(arena, path));
  if (!status.is_regular()) return invalid_argument({path, " is not a regular file"});
  TRY_LET(file, open_for_reading(arena, path));  // a pipe may have taken the name since
  const FileRange bytes(file.get(), status.size_bytes);
  return RegularFile{std::move(file), status.id, bytes};
}

}  // namespace cudaprobe
