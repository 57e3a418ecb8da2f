/* A tool's library for CUDA_INJECTION64_PATH, which crashes if TOOL_CRASHES is set. */
#include <signal.h>
#include <stdlib.h>

int InitializeInjection(void) { /* NOLINT(readability-identifier-naming) */
  if (getenv("TOOL_CRASHES") == NULL) return 1;
  signal(SIGSEGV, SIG_DFL); /* or a sanitizer would report it */
  raise(SIGSEGV);
  return 1;
}
