/* A library that does nothing but leave the file PATH.loaded beside itself. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static char path[4096];

__attribute__((constructor)) static void note_loading(void) {
  Dl_info own;
  dladdr(path, &own);
  snprintf(path, sizeof path, "%s.loaded", own.dli_fname);
  close(open(path, O_WRONLY | O_CREAT, 0600));
}
