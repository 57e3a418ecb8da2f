// Prints a system error as the library words it.
#include <cerrno>
#include <cstdio>

#include "lib/base/result.h"

int main() {
  puts(cudaprobe::system_error(ENOENT, {"file"}).message);
}
