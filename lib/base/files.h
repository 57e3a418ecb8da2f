// Files and folders. Errors carry errno in `code`.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <string_view>
#include <utility>

#include "lib/base/arena.h"
#include "lib/base/list.h"
#include "lib/base/result.h"

namespace cudaprobe {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

// Adds O_CLOEXEC and O_NOCTTY. If descriptors have run out, the arena fails too.
Result<Descriptor> open_file(Arena& arena, std::string_view path, int flags);

constexpr size_t kDefaultFileLimitBytes = size_t{1} << 20;

// Reads to the end, whatever size the file claims, as /proc needs. EFBIG past the limit.
Result<std::string_view> read_file(Arena& arena, std::string_view path,
                                   size_t limit_bytes = kDefaultFileLimitBytes);

// The sorted names, without "." and "..".
Result<List<std::string_view>> list_folder(Arena& arena, std::string_view path);

// Both follow symbolic links.
Result<struct stat> file_status(Arena& arena, std::string_view path);
Result<std::string_view> real_path(Arena& arena, std::string_view path);

Status write_all(int descriptor, std::string_view bytes);

std::string_view base_name(std::string_view path);
std::string_view folder_name(std::string_view path);

}  // namespace cudaprobe
