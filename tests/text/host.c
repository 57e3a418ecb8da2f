/* host ROOT TEXT CALL...: a program in the user's locale that makes the named calls, with TEXT
 * wherever one takes a name or a path. It prints a record "CALL\0FORMAT\0CONTENT\0" for each format
 * of each result, and for each error. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <cudaprobe.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop() (void)0
#endif

static const struct {
  const char* name;
  cudaprobe_format format;
} kFormats[] = {{"text", CUDAPROBE_FORMAT_TEXT},
                {"json", CUDAPROBE_FORMAT_JSON},
                {"color", CUDAPROBE_FORMAT_COLORED_TEXT},
                {"prometheus", CUDAPROBE_FORMAT_PROMETHEUS}};
enum { kFormatCount = 4, kTextAndJson = 2 };

static const char* call;
static const char* text;
static cudaprobe_options options = {.size = sizeof options};
static cudaprobe_error error;
static char* rendered;

static void record(const char* format, const char* content) {
  printf("%s%c%s%c%s%c", call, 0, format, 0, content, 0);
}

static int ok(cudaprobe_status status) {
  if (status != CUDAPROBE_OK) record("error", error.message);
  return status == CUDAPROBE_OK;
}

static void record_rendering(int format, cudaprobe_status status) {
  if (!ok(status)) return;
  record(kFormats[format].name, rendered);
  cudaprobe_text_free(rendered);
}

static int is(const char* name) {
  return strcmp(call, name) == 0;
}

static cudaprobe_status probe(cudaprobe_report** report) {
  const cudaprobe_list_options list = {.size = sizeof list, .details = 1};
  const cudaprobe_doctor_options doctor = {.size = sizeof doctor, .depth = CUDAPROBE_DEPTH_FULL};
  const cudaprobe_doctor_options ignoring = {.size = sizeof ignoring, .ignore = text};
  const cudaprobe_matrix_multiply_options matrix = {.size = sizeof matrix, .m = 8, .n = 8, .k = 8};
  const cudaprobe_health_options health = {.size = sizeof health, .memory_percent = 5};
  cudaprobe_inspect_options inspect = {.size = sizeof inspect, .path_count = 1, .paths = &text};
  cudaprobe_options own = options;
  if (is("list")) return cudaprobe_probe_list(&own, &list, report, &error);
  if (is("doctor")) return cudaprobe_probe_doctor(&own, &doctor, report, &error);
  if (is("ignore")) return cudaprobe_probe_doctor(&own, &ignoring, report, &error);
  if (is("environment")) return cudaprobe_probe_environment(&own, report, &error);
  if (is("vector-add")) return cudaprobe_probe_vector_add(&own, NULL, report, &error);
  if (is("matrix-multiply")) return cudaprobe_probe_matrix_multiply(&own, &matrix, report, &error);
  if (is("health")) return cudaprobe_probe_health(&own, &health, report, &error);
  if (is("architectures")) inspect.architectures = text;
  if (is("driver")) inspect.driver = text;
  if (is("inspect") || is("architectures") || is("driver")) {
    return cudaprobe_probe_inspect(&own, &inspect, report, &error);
  }
  if (is("devices")) own.devices = text;
  if (is("root")) own.root = text;
  if (is("worker")) own.worker_path = text;
  return cudaprobe_probe_query(&own, report, &error);
}

static void report(void) {
  cudaprobe_report* made = NULL;
  if (!ok(probe(&made))) return;
  for (int i = 0; i < kFormatCount; ++i) {
    record_rendering(i, cudaprobe_report_render(made, kFormats[i].format, &rendered, &error));
  }
  cudaprobe_report_free(made);
}

static void compile(void) {
  cudaprobe_compile_options wanted = {
      .size = sizeof wanted, .name = text, .architecture = "compute_80", .probe = &options};
  const char* define[] = {"-D", text};
  wanted.flags = is("jit-option") ? &text : define;
  wanted.flag_count = is("jit-option") ? 1 : 2;
  if (is("jit-architecture")) wanted.architecture = text;
  if (is("jit-rootless")) wanted.probe = NULL;
  if (is("jit-nvrtc")) wanted.nvrtc_path = text;
  cudaprobe_program* program = NULL;
  if (!ok(cudaprobe_program_compile("matrix_multiply", &wanted, &program, NULL, &error))) return;
  for (int i = 0; i < kTextAndJson; ++i) {
    record_rendering(i, cudaprobe_program_render(program, kFormats[i].format, &rendered, &error));
  }
  cudaprobe_program_free(program);
}

/* The fake driver knows the kernel that FAKE_KERNEL_NAME names. */
static void launch(void) {
  char ptx[8192];
  snprintf(ptx, sizeof ptx, ".version 7.0\n.target sm_50\n.entry %s", is("absent") ? "" : text);
  const cudaprobe_launch_options shape = {.size = sizeof shape, .grid = {1}, .block = {1}};
  const int unused = 0;
  const cudaprobe_argument argument = {&unused, sizeof unused};
  cudaprobe_context* context = NULL;
  cudaprobe_module* module = NULL;
  cudaprobe_kernel* kernel = NULL;
  nvtxRangePushA(text);
  if (ok(cudaprobe_context_open(is("context") ? text : NULL, &context, &error)) &&
      ok(cudaprobe_module_load(context, ptx, strlen(ptx), &module, &error)) &&
      ok(cudaprobe_kernel_open(module, text, &kernel, &error)) &&
      ok(cudaprobe_kernel_launch(kernel, &shape, &argument, 1, NULL, &error))) {
    ok(cudaprobe_context_synchronize(context, NULL, &error));
  }
  nvtxRangePop();
  cudaprobe_kernel_free(kernel);
  cudaprobe_module_free(module);
  cudaprobe_context_free(context);
}

static void profile(void) {
  cudaprobe_profile* recording = NULL;
  if (!ok(cudaprobe_profile_start(NULL, &recording, &error))) return;
  const int64_t begin = cudaprobe_profile_range_begin(recording);
  launch();
  cudaprobe_profile_range_end(recording, text, begin);
  ok(cudaprobe_profile_stop(recording, &error));
  for (int i = 0; i < kTextAndJson; ++i) {
    record_rendering(i, cudaprobe_profile_render(recording, kFormats[i].format, &rendered, &error));
  }
  cudaprobe_profile_free(recording);
}

static void describe_self(void) {
  char line[64];
  snprintf(line, sizeof line, "%.1f %lu", 1.5, getauxval(AT_SECURE));
  record("text", line);
}

int main(int argc, char** argv) {
  if (argc < 3 || setlocale(LC_ALL, "") == NULL) return 2;
  options.root = argv[1];
  text = argv[2];
  for (int i = 3; i < argc; ++i) {
    call = argv[i];
    if (is("self")) {
      describe_self();
    } else if (is("adopt")) { /* after this, the loader no longer guards its children */
      if (setregid(getegid(), getegid()) != 0 || setreuid(geteuid(), geteuid()) != 0) return 2;
    } else if (is("explain")) {
      record_rendering(0, cudaprobe_explain(text, CUDAPROBE_FORMAT_TEXT, &rendered, &error));
    } else if (is("launch") || is("absent") || is("context")) {
      launch();
    } else if (is("profile")) {
      profile();
    } else if (strncmp(call, "jit", 3) == 0) {
      compile();
    } else {
      report();
    }
  }
  return 0;
}
