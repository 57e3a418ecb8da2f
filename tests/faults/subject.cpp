// The host in which the sweeps run: `subject USE ROOT [in-process]`. It prints a line each for the
// status, the complaint, the verdict, the findings and what was left behind; then the text.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

#include "tests/faults/shortage.h"
#include "tests/faults/uses.h"
#include "tests/support/files.h"

using namespace test;

namespace {

std::string leftovers(const Strings& descriptors) {
  std::string left;
  if (heap_blocks_held() > 0) left += " heap";
  if (names_in("/proc/self/fd") != descriptors) left += " descriptor";
  if (waitpid(-1, nullptr, WNOHANG) != -1) left += " child";
  if (void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD)) {
    left += reinterpret_cast<const char* (*)()>(dlsym(driver, "cuFakeUnreturned"))();
  }
  return left;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const Strings descriptors = names_in("/proc/self/fd");
  // No load makes this deadline pass. For a hang, hurry.cpp does.
  const cudaprobe_options options = {
      .size = sizeof options, .in_process = argc > 3, .timeout_ms = 120000, .root = argv[2]};
  cudaprobe_status status = CUDAPROBE_OK;
  Findings findings;
  try {
    findings = use(argv[1], options);
  } catch (const cudaprobe_error& error) {
    status = error.status;
    findings.complaint = replaced(error.message, "\n", " ");
  } catch (const std::exception& wrong) {
    std::cerr << wrong.what();
    return 1;
  }
  std::cout << status << '\n'
            << findings.complaint << '\n'
            << findings.verdict << '\n'
            << findings.ids << '\n'
            << leftovers(descriptors) << '\n'
            << findings.text << std::flush;
  _exit(0);  // a leak checker would count what a fake was made to keep
}
