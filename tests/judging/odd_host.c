/* odd-host title|dead-mount FOLDER PROBE ROOT: a host that gets into that state, and then prints
 * the probe's report as JSON. */
#define _GNU_SOURCE
#include <cudaprobe.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

enum { kSkipped = 77 };

/* As setproctitle does: the variables move to the heap, and their old place is written over. */
static void set_title(void) {
  for (char** entry = environ; *entry != NULL; ++entry) {
    char* old = *entry;
    *entry = strdup(old);
    memset(old, 0, strlen(old));
  }
}

/* A FUSE mount with no server behind it blocks every access, as a dead NFS mount does. */
static int mount_dead_folder(const char* folder) {
  char options[100];
  const int device = open("/dev/fuse", O_RDWR | O_CLOEXEC);
  snprintf(options, sizeof options, "fd=%d,rootmode=40000,user_id=0,group_id=0", device);
  return device >= 0 && unshare(CLONE_NEWNS) == 0 &&
         mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
         mount("dead", folder, "fuse", 0, options) == 0;
}

static cudaprobe_status probe(const char* name, const cudaprobe_options* options,
                              const char* folder, cudaprobe_report** report,
                              cudaprobe_error* error) {
  const cudaprobe_inspect_options inspect = {
      .size = sizeof inspect, .path_count = 1, .paths = &folder};
  if (strcmp(name, "list") == 0) return cudaprobe_probe_list(options, NULL, report, error);
  if (strcmp(name, "query") == 0) return cudaprobe_probe_query(options, report, error);
  if (strcmp(name, "health") == 0) return cudaprobe_probe_health(options, NULL, report, error);
  if (strcmp(name, "inspect") == 0)
    return cudaprobe_probe_inspect(options, &inspect, report, error);
  if (strcmp(name, "environment") == 0) return cudaprobe_probe_environment(options, report, error);
  return cudaprobe_probe_doctor(options, NULL, report, error);
}

int main(int argc, char** argv) {
  cudaprobe_options options = {.size = sizeof options};
  cudaprobe_report* report = NULL;
  cudaprobe_error error;
  char* text = NULL;
  if (argc != 5) return 2;
  options.root = argv[4];
  if (strcmp(argv[1], "title") == 0) {
    set_title();
  } else {
    if (!mount_dead_folder(argv[2])) return kSkipped;
    options.timeout_ms = 2000;
  }
  if (probe(argv[3], &options, argv[2], &report, &error) != CUDAPROBE_OK ||
      cudaprobe_report_render(report, CUDAPROBE_FORMAT_JSON, &text, &error) != CUDAPROBE_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 2;
  }
  fputs(text, stdout);
  cudaprobe_text_free(text);
  cudaprobe_report_free(report);
  return 0;
}
