#include "tests/faults/misuse.h"

#include <sys/mman.h>
#include <unistd.h>

#include <iostream>

namespace test {
namespace {

// Each "cudaprobe_NAME(" of the header.
std::set<std::string> declared_functions() {
  const std::string header = read_file(source_path("include/cudaprobe.h"));
  std::set<std::string> names;
  for (size_t at = 0; (at = header.find("cudaprobe_", at)) != std::string::npos;) {
    const size_t end = header.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789", at);
    if (header.at(end) == '(') names.insert(header.substr(at, end - at));
    at = end;
  }
  return names;
}

}  // namespace

const void* before_guard_page(const std::string& bytes, size_t alignment) {
  static const auto page = static_cast<size_t>(getpagesize());
  static auto* const start = static_cast<char*>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  REQUIRE(mprotect(start + page, page, PROT_NONE) == 0);
  std::memset(start, 0xff, page);  // so that what alignment leaves over is no valid field
  return std::memcpy(start + (page - bytes.size()) / alignment * alignment, bytes.data(),
                     bytes.size());
}

void Misuse::check_status(cudaprobe_status status, const cudaprobe_error& error, Expect expect) {
  const std::string message(error.message, strnlen(error.message, sizeof error.message));
  INFO(message);
  CHECK(status == error.status);
  CHECK(message.size() < sizeof error.message);
  CHECK(message.empty() == (status == CUDAPROBE_OK));
  if (expect == Expect::kSuccess) CHECK(status == CUDAPROBE_OK);
  if (expect == Expect::kRefusal) {
    // The driver has the last word on how much memory there is.
    CHECK((status == CUDAPROBE_ERROR_INVALID_ARGUMENT || contains(message, "OUT_OF_MEMORY")));
  }
}

void Misuse::finish() const {
  Strings unchecked;
  for (const std::string& name : declared_functions()) {
    if (!covered_.contains(name)) unchecked.push_back(name);
  }
  CHECK(unchecked == Strings{});
  std::cout << "C interface: " << covered_.size() << " functions, " << calls_ << " calls\n";
}

}  // namespace test
