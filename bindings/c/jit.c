/* Compiles one kernel with -dlcm=ca, which caches loads in L1, and with -dlcm=cg, which does not.
 * The kernel reads a small table again and again, so its time shows that the option took effect.
 *
 *   cc jit.c libcudaprobe.a
 */
#include <cudaprobe.h>
#include <stdio.h>
#include <stdlib.h>

enum { kEntries = 1024, kSteps = 20000 };

static const char kSource[] =
    "extern \"C\" __global__ void chase(unsigned* next, unsigned steps, unsigned* end) {\n"
    "  unsigned at = 0;\n"
    "  while (steps-- > 0) at = next[at];\n"
    "  *end = at;\n"
    "}\n";

static cudaprobe_error error;

static void check(cudaprobe_status status) {
  if (status == CUDAPROBE_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static cudaprobe_kernel* compile(cudaprobe_context* gpu, const char* cache_mode) {
  const char* words[] = {"-Xptxas", cache_mode};
  const cudaprobe_compile_options options = {
      .size = sizeof options, .flag_count = 2, .flags = words, .context = gpu};
  cudaprobe_program* program = NULL;
  cudaprobe_module* module = NULL;
  cudaprobe_kernel* kernel = NULL;
  char* log = NULL;
  const cudaprobe_status status =
      cudaprobe_program_compile(kSource, &options, &program, &log, &error);
  if (log != NULL) fputs(log, stderr);
  cudaprobe_text_free(log);
  check(status);

  const cudaprobe_program_info* info = cudaprobe_program_describe(program);
  check(cudaprobe_module_load(gpu, info->image, info->image_bytes, &module, &error));
  check(cudaprobe_kernel_open(module, "chase", &kernel, &error));
  cudaprobe_module_free(module); /* the kernel keeps it loaded */
  cudaprobe_program_free(program);
  return kernel;
}

static void measure(cudaprobe_context* gpu, const char* cache_mode) {
  /* The table, and after it the place for the result. */
  unsigned table[kEntries + 1] = {0};
  for (unsigned i = 0; i < kEntries; ++i) table[i] = (i + 1) % kEntries;
  cudaprobe_memory* memory = NULL;
  check(cudaprobe_memory_allocate(gpu, sizeof table, &memory, &error));
  check(cudaprobe_memory_write(memory, 0, table, sizeof table, &error));

  const uint64_t next = cudaprobe_memory_address(memory);
  const uint64_t end = next + kEntries * sizeof table[0];
  const unsigned steps = kSteps;
  const cudaprobe_argument arguments[] = {
      {&next, sizeof next}, {&steps, sizeof steps}, {&end, sizeof end}};
  const cudaprobe_launch_options shape = {.size = sizeof shape, .grid = {1}, .block = {1}};
  cudaprobe_kernel* kernel = compile(gpu, cache_mode);
  int64_t elapsed_ns = 0;
  check(cudaprobe_kernel_launch(kernel, &shape, arguments, 3, NULL, &error)); /* to warm up */
  check(cudaprobe_kernel_launch(kernel, &shape, arguments, 3, &elapsed_ns, &error));

  check(cudaprobe_memory_read(memory, 0, table, sizeof table, &error));
  if (table[kEntries] != kSteps % kEntries) {
    fprintf(stderr, "the chase ended at the wrong entry, %u\n", table[kEntries]);
    exit(1);
  }
  printf("%s: %d registers, %.1f ns a load\n", cache_mode,
         (int)cudaprobe_kernel_describe(kernel)->registers_per_thread, (double)elapsed_ns / kSteps);
  cudaprobe_kernel_free(kernel);
  cudaprobe_memory_free(memory);
}

int main(void) {
  cudaprobe_context* gpu = NULL;
  check(cudaprobe_context_open(NULL, &gpu, &error));
  measure(gpu, "-dlcm=ca");
  measure(gpu, "-dlcm=cg");
  cudaprobe_context_free(gpu);
  return 0;
}
