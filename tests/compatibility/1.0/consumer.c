/* A user of release 1.0, with every function, type, field and constant of its header.
 * NEVER EDIT THIS FILE, or the header beside it, to make a test pass: a failure here is a user's
 * program that the change would break. with-fakes runs it. */
#define _POSIX_C_SOURCE 200809L
#include <cudaprobe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cudaprobe_error error;
static cudaprobe_report* report;
static char* text;

static void expect(int holds, int line) {
  if (holds) return;
  fprintf(stderr, "consumer.c:%d does not hold. The last error: %s\n", line, error.message);
  exit(1);
}
#define EXPECT(condition) expect((condition), __LINE__)
#define OK(call) EXPECT((call) == CUDAPROBE_OK)
#define SAME(a, b) (strcmp(a, b) == 0)
#define HAS(whole, part) (strstr(whole, part) != NULL)

static int text_had(const char* part) {
  const int had = HAS(text, part);
  cudaprobe_text_free(text);
  return had;
}

static int count_up(int32_t first, const int32_t* values, size_t bytes) {
  for (size_t i = 0; i < bytes / sizeof *values; ++i) {
    if (values[i] != first++) return 0;
  }
  return 1;
}
#define COUNT_FROM(first, ...) \
  EXPECT(count_up(first, (int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__})))

/* Frees the last report, and moves later workers to a simulated machine. */
static cudaprobe_options on(const char* machine, const char* fault) {
  static char path[64];
  cudaprobe_report_free(report);
  report = NULL;
  snprintf(path, sizeof path, "machines/%s", machine);
  setenv("FAKE_MACHINE", path, 1);
  setenv("FAKE_FAULT", fault, 1);
  snprintf(path, sizeof path, "machines/%s/root", machine);
  return (cudaprobe_options){.size = sizeof(cudaprobe_options), .timeout_ms = 250000, .root = path};
}

static cudaprobe_verdict verdict(void) {
  return cudaprobe_report_summary(report)->verdict;
}

static size_t check_named(const char* name) {
  size_t i = 0;
  while (i < cudaprobe_report_check_count(report) &&
         !SAME(cudaprobe_report_check_at(report, i)->name, name)) {
    ++i;
  }
  EXPECT(cudaprobe_report_check_at(report, i) != NULL);
  return i;
}

static double measured(const char* check, const char* name) {
  const size_t index = check_named(check);
  for (size_t i = 0; i < cudaprobe_report_check_at(report, index)->measurement_count; ++i) {
    const cudaprobe_measurement* each = cudaprobe_report_measurement_at(report, index, i);
    if (SAME(each->name, name)) return each->value;
  }
  return -1;
}

static void constants(void) {
  EXPECT(CUDAPROBE_UNKNOWN == -1 && CUDAPROBE_MAX_SOURCE_BYTES == 16 << 20);
  COUNT_FROM(0, CUDAPROBE_OK, CUDAPROBE_ERROR_INVALID_ARGUMENT, CUDAPROBE_ERROR_OUT_OF_MEMORY,
             CUDAPROBE_ERROR_CANCELLED, CUDAPROBE_ERROR_WORKER, CUDAPROBE_ERROR_SYSTEM,
             CUDAPROBE_ERROR_UNAVAILABLE, CUDAPROBE_ERROR_NOT_FOUND, CUDAPROBE_ERROR_NVIDIA,
             CUDAPROBE_ERROR_UNSUPPORTED, CUDAPROBE_ERROR_BUSY);
  COUNT_FROM(0, CUDAPROBE_LIBRARY_NONE, CUDAPROBE_LIBRARY_DRIVER, CUDAPROBE_LIBRARY_RUNTIME,
             CUDAPROBE_LIBRARY_NVML, CUDAPROBE_LIBRARY_NVRTC, CUDAPROBE_LIBRARY_CUPTI);
  COUNT_FROM(0, CUDAPROBE_DEPTH_COMPUTE, CUDAPROBE_DEPTH_PASSIVE, CUDAPROBE_DEPTH_QUERY,
             CUDAPROBE_DEPTH_FULL);
  COUNT_FROM(0, CUDAPROBE_VERDICT_UNKNOWN, CUDAPROBE_VERDICT_USABLE, CUDAPROBE_VERDICT_DEGRADED,
             CUDAPROBE_VERDICT_BUSY, CUDAPROBE_VERDICT_UNUSABLE);
  COUNT_FROM(0, CUDAPROBE_OUTCOME_SKIPPED, CUDAPROBE_OUTCOME_PASSED, CUDAPROBE_OUTCOME_FAILED,
             CUDAPROBE_OUTCOME_TIMED_OUT, CUDAPROBE_OUTCOME_CRASHED);
  COUNT_FROM(0, CUDAPROBE_SEVERITY_INFO, CUDAPROBE_SEVERITY_WARNING, CUDAPROBE_SEVERITY_ERROR);
  COUNT_FROM(0, CUDAPROBE_ACTION_NONE, CUDAPROBE_ACTION_CHANGE_ENVIRONMENT,
             CUDAPROBE_ACTION_INSTALL, CUDAPROBE_ACTION_REBOOT, CUDAPROBE_ACTION_INSPECT_HARDWARE,
             CUDAPROBE_ACTION_REBUILD, CUDAPROBE_ACTION_WAIT, CUDAPROBE_ACTION_CONFIGURE_SYSTEM);
  COUNT_FROM(0, CUDAPROBE_TRIAL_NOT_TRIED, CUDAPROBE_TRIAL_PASSED, CUDAPROBE_TRIAL_FAILED);
  COUNT_FROM(0, CUDAPROBE_FORMAT_TEXT, CUDAPROBE_FORMAT_JSON, CUDAPROBE_FORMAT_COLORED_TEXT,
             CUDAPROBE_FORMAT_PROMETHEUS);
  COUNT_FROM(0, CUDAPROBE_COVERAGE_UNKNOWN, CUDAPROBE_COVERAGE_ALL, CUDAPROBE_COVERAGE_SOME,
             CUDAPROBE_COVERAGE_NONE);
  COUNT_FROM(1, CUDAPROBE_ACTIVITY_KERNEL, CUDAPROBE_ACTIVITY_COPY, CUDAPROBE_ACTIVITY_MEMSET,
             CUDAPROBE_ACTIVITY_UNIFIED_MEMORY, CUDAPROBE_ACTIVITY_API_CALL,
             CUDAPROBE_ACTIVITY_RANGE);
  EXPECT(CUDAPROBE_ROUTE_CUBIN == 1 && CUDAPROBE_ROUTE_PTX == 2);
  EXPECT(CUDAPROBE_ROUTE_RUNTIME == 4 && CUDAPROBE_ROUTE_NVRTC == 8);
  const int32_t* const sets[] = {
      &(cudaprobe_status){0},   &(cudaprobe_library){0},      &(cudaprobe_route){0},
      &(cudaprobe_depth){0},    &(cudaprobe_outcome){0},      &(cudaprobe_severity){0},
      &(cudaprobe_action){0},   &(cudaprobe_trial){0},        &(cudaprobe_format){0},
      &(cudaprobe_coverage){0}, &(cudaprobe_activity_kind){0}};
  (void)sets; /* it compiles only while each is an int32_t */
}

static void basics(void) {
  EXPECT(HAS(cudaprobe_version(), "."));
  OK(cudaprobe_explain("driver:100", CUDAPROBE_FORMAT_TEXT, &text, &error));
  EXPECT(text_had("CUDA_ERROR_NO_DEVICE"));

  cudaprobe_options options = on("h100", "");
  options.worker_path = "no-such-worker";
  EXPECT(cudaprobe_probe_query(&options, &report, &error) == CUDAPROBE_ERROR_WORKER);
  EXPECT(error.status == CUDAPROBE_ERROR_WORKER && HAS(error.message, "no-such-worker"));
  cudaprobe_cancel* cancel;
  OK(cudaprobe_cancel_create(&cancel, &error));
  cudaprobe_cancel_request(cancel);
  options = on("h100", "");
  options.cancel = cancel;
  EXPECT(cudaprobe_probe_query(&options, &report, NULL) == CUDAPROBE_ERROR_CANCELLED);
  cudaprobe_cancel_free(cancel);
}

static void devices(void) {
  cudaprobe_options options = on("h100", "");
  const cudaprobe_list_options list = {.size = sizeof list, .details = 1};
  OK(cudaprobe_probe_list(&options, &list, &report, &error));
  const cudaprobe_device* gpu = cudaprobe_report_device_at(report, 0);
  EXPECT(SAME(gpu->name, "NVIDIA H100 80GB HBM3") && SAME(gpu->pci_address, "0000:00:06.0"));
  EXPECT(gpu->capability_major == 9 && gpu->capability_minor == 0 && gpu->ordinal == -1);

  options = on("eight-gpus", "");
  options.devices = "2,3";
  OK(cudaprobe_probe_query(&options, &report, &error));
  const cudaprobe_summary* summary = cudaprobe_report_summary(report);
  EXPECT(SAME(summary->kind, "query") && SAME(summary->driver_version, "580.178.04"));
  EXPECT(summary->cuda_driver_version == 13000 && *summary->headline != '\0');
  EXPECT(summary->cuda_runtime_version == -1 || summary->cuda_runtime_version > 10000);
  EXPECT(cudaprobe_report_device_count(report) == 2);
  gpu = cudaprobe_report_device_at(report, 1);
  EXPECT(gpu->ordinal == 3 && HAS(gpu->uuid, "GPU-a3000003") && SAME(gpu->id, gpu->uuid));
  EXPECT(SAME(gpu->architecture, "Hopper") && gpu->total_memory_bytes == 85017493504);
  EXPECT(cudaprobe_report_attribute_find(report, 1, "warp_size")->value == 32);
  const cudaprobe_attribute* last =
      cudaprobe_report_attribute_at(report, 1, gpu->attribute_count - 1);
  EXPECT(cudaprobe_report_attribute_find(report, 1, last->key) == last);
  const cudaprobe_peer* peer = cudaprobe_report_peer_at(report, 0);
  EXPECT(cudaprobe_report_peer_count(report) == 2 && peer->accessible == 1);
  EXPECT(peer->from_device_index == 0 && peer->to_device_index == 1);
  OK(cudaprobe_report_render(report, CUDAPROBE_FORMAT_JSON, &text, &error));
  EXPECT(text_had("\"warp_size\""));
}

static void kernels_in_workers(void) {
  cudaprobe_options options = on("h100", "cuLaunchKernel=999");
  const cudaprobe_vector_add_options add = {
      .size = sizeof add, .routes = CUDAPROBE_ROUTE_PTX, .elements = 100};
  OK(cudaprobe_probe_vector_add(&options, &add, &report, &error));
  const cudaprobe_check* check = cudaprobe_report_check_at(report, check_named("vector-add"));
  EXPECT(check->outcome == CUDAPROBE_OUTCOME_FAILED && check->route == CUDAPROBE_ROUTE_PTX);
  EXPECT(check->library == CUDAPROBE_LIBRARY_DRIVER && check->code == 999);
  EXPECT(check->device_index == 0 && check->duration_ns > 0 && HAS(check->detail, "999"));
  EXPECT(!cudaprobe_verdict_is_usable(verdict()));

  options = on("small", "");
  const cudaprobe_matrix_multiply_options multiply = {
      .size = sizeof multiply, .routes = CUDAPROBE_ROUTE_PTX, .m = 5, .n = 6, .k = 7};
  OK(cudaprobe_probe_matrix_multiply(&options, &multiply, &report, &error));
  EXPECT(measured("matrix-multiply", "matrix_rows") == 5 &&
         measured("matrix-multiply", "matrix_depth") == 7);

  options = on("small", "");
  const cudaprobe_health_options health = {
      .size = sizeof health, .memory_percent = 60, .duration_ms = 0};
  OK(cudaprobe_probe_health(&options, &health, &report, &error));
  EXPECT(cudaprobe_verdict_is_usable(verdict()));
  EXPECT(measured("memory-test", "tested_bytes") == 8 << 20);
}

static void doctor(void) {
  cudaprobe_options options = on("eight-gpus", "kernel=wrong,gpu=0");
  const cudaprobe_doctor_options needs = {.size = sizeof needs,
                                          .depth = CUDAPROBE_DEPTH_COMPUTE,
                                          .no_trials = 1,
                                          .routes = CUDAPROBE_ROUTE_PTX,
                                          .min_gpus = 7,
                                          .min_capability = 90,
                                          .min_free_memory_bytes = 1 << 30,
                                          .ignore = "env.restriction"};
  OK(cudaprobe_probe_doctor(&options, &needs, &report, &error));
  EXPECT(cudaprobe_verdict_is_usable(verdict()));
  EXPECT(cudaprobe_report_summary(report)->best_device_index == 1);
  const cudaprobe_device* broken = cudaprobe_report_device_at(report, 0);
  EXPECT(broken->verdict == CUDAPROBE_VERDICT_UNUSABLE && *broken->reason != '\0');
  EXPECT(cudaprobe_report_device_at(report, 1)->free_memory_bytes > 1 << 30);

  options = on("h100", "");
  setenv("CUDA_DEVICE_ORDER", "pci_bus_id", 1);
  OK(cudaprobe_probe_environment(&options, &report, &error));
  unsetenv("CUDA_DEVICE_ORDER");
  const cudaprobe_finding* finding = cudaprobe_report_finding_at(report, 0);
  EXPECT(cudaprobe_report_finding_count(report) > 0 && finding->device_index == -1);
  EXPECT(SAME(finding->id, "env.device-order-invalid") && *finding->summary != '\0');
  EXPECT(SAME(finding->id, cudaprobe_report_summary(report)->cause));
  EXPECT(finding->severity == CUDAPROBE_SEVERITY_ERROR && HAS(finding->fix, "PCI_BUS_ID"));
  EXPECT(finding->action == CUDAPROBE_ACTION_CHANGE_ENVIRONMENT && finding->evidence_count > 0);
  EXPECT(finding->trial == CUDAPROBE_TRIAL_NOT_TRIED);
  EXPECT(HAS(cudaprobe_report_evidence_at(report, 0, 0), "pci_bus_id"));
}

static void inspection(void) {
  const cudaprobe_options options = on("h100", "");
  const char* const path = "ampere.fatbin";
  const cudaprobe_inspect_options files = {.size = sizeof files,
                                           .path_count = 1,
                                           .paths = &path,
                                           .architectures = "sm_86",
                                           .driver = "535"};
  OK(cudaprobe_probe_inspect(&options, &files, &report, &error));
  const cudaprobe_binary* binary = cudaprobe_report_binary_at(report, 0);
  EXPECT(cudaprobe_report_binary_count(report) == 1 && SAME(binary->path, path));
  EXPECT(SAME(binary->kind, "fatbin") && SAME(binary->role, "named"));
  EXPECT(SAME(binary->cubins, "sm_80") && SAME(binary->ptx, "") && SAME(binary->link_flags, ""));
  const cudaprobe_fit* fit = cudaprobe_report_fit_at(report, 0, 0);
  EXPECT(fit->modules == 1 && fit->native_modules == 1 && fit->jit_modules == 0);
  EXPECT(fit->coverage == CUDAPROBE_COVERAGE_ALL);
}

static cudaprobe_program* compile(const cudaprobe_context* gpu, const cudaprobe_options* probe) {
  const char *const flag = "-DN=1", *const expression = "scale<int>";
  const cudaprobe_header header = {.name = "empty.h", .source = ""};
  const cudaprobe_compile_options options = {.size = sizeof options,
                                             .flag_count = 1,
                                             .header_count = 1,
                                             .name_expression_count = 1,
                                             .flags = &flag,
                                             .headers = &header,
                                             .name_expressions = &expression,
                                             .name = "mine.cu",
                                             .architecture = "sm_90",
                                             .context = gpu,
                                             .probe = probe,
                                             .nvrtc_path = "nvrtc"};
  cudaprobe_program* program;
  OK(cudaprobe_program_compile("vector_add_singles", &options, &program, &text, &error));
  cudaprobe_text_free(text);
  const cudaprobe_program_info* info = cudaprobe_program_describe(program);
  EXPECT(SAME(info->architecture, "sm_90") && info->kernel_count == 1 && info->nvrtc_count == 1);
  int has_flag = 0;
  for (size_t i = 0; i < info->flag_count; ++i) {
    has_flag |= HAS(cudaprobe_program_flag_at(program, i), "N=1");
  }
  EXPECT(has_flag && SAME(cudaprobe_program_lowered_name(program, expression), "_Z7lowered"));
  const cudaprobe_kernel_usage* usage = cudaprobe_program_kernel_at(program, 0);
  EXPECT(SAME(usage->name, "vector_add_singles") && usage->registers_per_thread == 12);
  EXPECT(usage->static_shared_bytes == 64 && usage->stack_bytes == 16);
  EXPECT(usage->spill_store_bytes == 8 && usage->spill_load_bytes == 4);
  const cudaprobe_nvrtc* nvrtc = cudaprobe_program_nvrtc_at(program, 0);
  EXPECT(HAS(nvrtc->path, "libnvrtc.so.12") && *nvrtc->found_by != '\0' && *nvrtc->reason != '\0');
  EXPECT(nvrtc->version_major == 12 && nvrtc->version_minor == 9);
  OK(cudaprobe_program_render(program, CUDAPROBE_FORMAT_JSON, &text, &error));
  EXPECT(text_had("\"registers_per_thread\""));
  return program;
}

static void launch(cudaprobe_context* gpu, const cudaprobe_program_info* program) {
  cudaprobe_module* module;
  cudaprobe_kernel* kernel;
  cudaprobe_memory* memory;
  OK(cudaprobe_module_load(gpu, program->image, program->image_bytes, &module, &error));
  OK(cudaprobe_kernel_open(module, "vector_add_singles", &kernel, &error));
  cudaprobe_module_free(module);
  const cudaprobe_kernel_info* info = cudaprobe_kernel_describe(kernel);
  EXPECT(info->registers_per_thread > 0 && info->local_bytes + info->static_shared_bytes == 0);
  EXPECT(info->max_dynamic_shared_bytes == 232448 && info->max_threads_per_block == 1024);
  cudaprobe_occupancy room;
  OK(cudaprobe_kernel_occupancy(kernel, 256, 0, &room, &error));
  EXPECT(room.blocks == 8 && room.warps == 64 && room.max_warps == 64);

  float values[] = {1, 2};
  OK(cudaprobe_context_vector_add(gpu, values, values, values, 2, &error));
  OK(cudaprobe_memory_allocate(gpu, sizeof values, &memory, &error));
  OK(cudaprobe_memory_write(memory, 0, values, sizeof values, &error));
  const uint64_t array = cudaprobe_memory_address(memory), count = 2;
  OK(cudaprobe_context_vector_add_device(gpu, array, array, array, count, NULL, &error));
  OK(cudaprobe_context_synchronize(gpu, NULL, &error));
  const cudaprobe_launch_options shape = {
      .size = sizeof shape, .grid = {3}, .block = {32}, .dynamic_shared_bytes = 0, .stream = NULL};
  const cudaprobe_argument arguments[] = {
      {&array, 8}, {&array, 8}, {&array, 8}, {.value = &count, .bytes = 8}};
  int64_t elapsed_ns = 0;
  OK(cudaprobe_kernel_launch(kernel, &shape, arguments, 4, &elapsed_ns, &error));
  OK(cudaprobe_memory_read(memory, 4, values, 4, &error));
  EXPECT(values[0] == 16 && elapsed_ns > 0);
  cudaprobe_memory_free(memory);
  cudaprobe_kernel_free(kernel);
}

static void keep_launch(const cudaprobe_activity* activity, void* kept) {
  if (activity->kind == CUDAPROBE_ACTIVITY_KERNEL && activity->grid[0] == 3) {
    EXPECT(SAME(activity->name, "vector_add_singles"));
    *(cudaprobe_activity*)kept = *activity;
  }
}

static void in_this_process(void) {
  cudaprobe_options options = on("h100", "");
  options.in_process = 1;
  OK(cudaprobe_probe_query(&options, &report, &error));
  cudaprobe_context* gpu;
  OK(cudaprobe_context_open(cudaprobe_report_device_at(report, 0)->id, &gpu, &error));
  cudaprobe_report_free(report);

  cudaprobe_activity seen = {0};
  const cudaprobe_profile_options recording = {
      .size = sizeof recording, .api_calls = 1, .on_activity = keep_launch, .user_data = &seen};
  cudaprobe_profile* profile;
  OK(cudaprobe_profile_start(&recording, &profile, &error));
  const int64_t begin_ns = cudaprobe_profile_range_begin(profile);
  cudaprobe_program* program = compile(gpu, &options);
  launch(gpu, cudaprobe_program_describe(program));
  cudaprobe_program_free(program);
  cudaprobe_profile_range_end(profile, "my-range", begin_ns);
  OK(cudaprobe_profile_stop(profile, &error));

  EXPECT(seen.end_ns - seen.start_ns == 2000 && seen.bytes == -1 && seen.thread_id == -1);
  EXPECT(seen.stream_id > 0 && seen.correlation_id > 0 && seen.device_ordinal == 0);
  EXPECT(seen.block[0] == 32 && seen.registers_per_thread == 16);
  EXPECT(seen.static_shared_bytes == 0 && seen.dynamic_shared_bytes == 0);
  const cudaprobe_profile_info* info = cudaprobe_profile_describe(profile);
  EXPECT(info->dropped_records == 0 && !cudaprobe_profile_note_at(profile, info->note_count));
  const cudaprobe_profile_row* row = cudaprobe_profile_row_at(profile, info->row_count - 1);
  EXPECT(row->kind == CUDAPROBE_ACTIVITY_RANGE && SAME(row->name, "my-range") && row->calls == 1);
  EXPECT(row->total_ns > 0 && row->mean_ns == row->total_ns && row->min_ns == row->max_ns);
  EXPECT(row->bytes == -1 && row->share == 1);
  OK(cudaprobe_profile_render(profile, CUDAPROBE_FORMAT_TEXT, &text, &error));
  EXPECT(text_had("cuLaunchKernel"));
  cudaprobe_profile_free(profile);

  cudaprobe_memory* too_much;
  EXPECT(cudaprobe_memory_allocate(gpu, 1ULL << 40, &too_much, &error) == CUDAPROBE_ERROR_NVIDIA);
  EXPECT(error.library == CUDAPROBE_LIBRARY_DRIVER && error.code == 2 && too_much == NULL);
  cudaprobe_context_free(gpu);
}

int main(void) {
  constants();
  basics();
  devices();
  kernels_in_workers();
  doctor();
  inspection();
  in_this_process();
  return 0;
}
