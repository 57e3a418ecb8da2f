#include "lib/os/memory_file.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "lib/os/files.h"
#include "tests/support/test.h"

using namespace cudaprobe;

TEST_CASE("an image is copied whole, and stays whole, whatever memory holds it") {
  const test::Scratch folder;
  std::string expected(5 << 20, 'x');
  test::write_file(folder / "image", expected);
  const Descriptor source(open((folder / "image").c_str(), O_RDONLY));
  void* mapped =
      mmap(nullptr, expected.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE, source.get(), 0);
  REQUIRE(mapped != MAP_FAILED);
  char* image = static_cast<char*>(mapped);
  // These pages become anonymous.
  for (size_t at = 0; at < expected.size(); at += 300'000) image[at] = expected[at] = 'y';

  const Descriptor copy(open((folder / "copy").c_str(), O_WRONLY | O_CREAT, 0600));
  REQUIRE(copy_image({image + 7, expected.size() - 7}, copy.get()));
  CHECK((test::read_file(folder / "copy") == expected.substr(7)));
  CHECK((std::string_view(image, expected.size()) == expected));
  munmap(mapped, expected.size());
}
