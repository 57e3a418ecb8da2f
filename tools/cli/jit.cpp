#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "lib/base/strings.h"
#include "lib/base/text.h"
#include "tools/cli/probing.h"

namespace cudaprobe::cli {
namespace {

constexpr Option kOptions[] = {
    {"--arch", "ARCH", "sm_90 for a cubin, compute_90 for PTX; it then needs no GPU"},
    {"--output", "FILE", "replace FILE with the cubin or PTX, atomically"},
    {"--name-expression", "NAME",
     "instantiate a template, such as 'scale<float>'; may be repeated"},
    {"--nvrtc", "PATH", "use this NVRTC: its file, its folder or its toolkit"},
    {"--device", "SELECTOR", "without --arch, compile for this GPU (the first)"},
    {kTimeoutOption.name, kTimeoutOption.value_name,
     "the deadline for asking the driver about that GPU (60)"},
    kTextOrJsonOption,
    kJsonOption,
    kRootOption,
};

constexpr Example kExamples[] = {
    {"See the registers and spills on an H100, with no GPU here", "jit kernel.cu --arch sm_90"},
    {"Pass flags as to nvcc, and keep the cubin",
     "jit kernel.cu --arch sm_90 --output kernel.cubin -- -Xptxas -dlcm=cg"},
};

using Program = std::unique_ptr<cudaprobe_program, FreeWith<cudaprobe_program_free>>;

bool is_standard(const char* path) {
  return path != nullptr && strcmp(path, "-") == 0;
}

bool is_same_file(FILE* file, const char* path) {
  struct stat one {};
  struct stat other {};
  return path != nullptr && fstat(fileno(file), &one) == 0 && S_ISREG(one.st_mode) &&
         stat(path, &other) == 0 && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

// Says why, if it returns null. It reads one byte past the limit, which the library then refuses.
HeapText read_source(const char* path, const char* output_path) {
  constexpr size_t kMostBytes = size_t{CUDAPROBE_MAX_SOURCE_BYTES} + 1;
  const std::unique_ptr<FILE, FreeWith<fclose>> file(is_standard(path) ? stdin : fopen(path, "re"));
  HeapText source(file ? static_cast<char*>(calloc(kMostBytes + 1, 1)) : nullptr);
  const size_t size = source ? fread(source.get(), 1, kMostBytes, file.get()) : 0;
  if (!source || ferror(file.get()) != 0) {
    complain({"cannot read ", path, ": ", strerror(errno)});
  } else if (strlen(source.get()) != size) {
    complain({path, " is not UTF-8 text: it holds NUL bytes, as UTF-16 and cubins do"});
  } else if (is_same_file(file.get(), output_path)) {
    complain({"--output would replace the source, ", path});
  } else {
    return source;
  }
  return nullptr;
}

// The log quotes the source, which may be anyone's.
void show_log(std::string_view log) {
  Text shown;
  while (!log.empty()) {
    std::string_view line = next_field(log, '\n');
    while (contains(line, "\t")) {
      shown.append_printable({next_field(line, '\t')});
      shown.append({'\t'});
    }
    shown.line({line});
  }
  if (!shown.view().empty()) fwrite(shown.view().data(), 1, shown.view().size(), stderr);
}

int explain_failure(const cudaprobe_error& error) {
  const bool is_in_source = error.status == CUDAPROBE_ERROR_NVIDIA;
  // The log has already shown the compiler's errors in full, so the first will do.
  const char* second = is_in_source ? strstr(error.message, "; ") : nullptr;
  complain({{error.message, second != nullptr ? second : strchr(error.message, '\0')}});
  const bool is_answer = is_in_source || error.status == CUDAPROBE_ERROR_UNAVAILABLE ||
                         error.status == CUDAPROBE_ERROR_NOT_FOUND;
  return is_answer ? kExitFailed : kExitCannotRun;
}

bool write_results(const Probing& probing, const cudaprobe_program* program) {
  const cudaprobe_program_info& info = *cudaprobe_program_describe(program);
  const std::string_view image(static_cast<const char*>(info.image), info.image_bytes);
  if (probing.output_path != nullptr && !write_output(probing.output_path, {image})) return false;
  if (is_standard(probing.output_path)) return true;
  const LibraryText text = text_from(cudaprobe_program_render, program, probing.format);
  return text && write_output(nullptr, {text.get()});
}

int run(const Arguments& arguments) {
  const std::optional<Probing> probing = Probing::from(arguments);
  if (!probing) return kExitCannotRun;
  const std::span<char*> words = arguments.after_separator();
  if (arguments.operands().size() - words.size() != 1) {
    complain({"jit takes one FILE, and the compiler's flags after --"});
    return kExitCannotRun;
  }
  if (arguments.has("--arch") && arguments.has("--device")) {
    complain({"--arch and --device each say what to compile for: give one"});
    return kExitCannotRun;
  }
  const char* path = arguments.operands()[0];
  const HeapText source = read_source(path, probing->output_path);
  if (!source) return kExitCannotRun;

  std::array<const char*, Arguments::kMaxOptions> names{};
  cudaprobe_compile_options options = {.size = sizeof options,
                                       .flag_count = static_cast<uint32_t>(words.size()),
                                       .flags = words.data(),
                                       .name_expressions = names.data(),
                                       .name = is_standard(path) ? "stdin" : path,
                                       .architecture = arguments.value("--arch"),
                                       .probe = &probing->options,
                                       .nvrtc_path = arguments.value("--nvrtc")};
  for (const Arguments::Given& given : arguments.given()) {
    if (given.name == "--name-expression") names[options.name_expression_count++] = given.value;
  }
  cudaprobe_program* compiled = nullptr;
  char* log = nullptr;
  cudaprobe_error error;
  cudaprobe_program_compile(source.get(), &options, &compiled, &log, &error);
  const Program program(compiled);
  if (log != nullptr) show_log(LibraryText(log).get());
  if (!program) return explain_failure(error);
  return write_results(*probing, compiled) ? kExitOk : kExitCannotRun;
}

}  // namespace

constexpr Command kJitCommand = {.name = "jit",
                                 .summary = "Compile a kernel with NVRTC, and show what it uses",
                                 .options = kOptions,
                                 .examples = kExamples,
                                 .run = run,
                                 .operands = Operands::kAnywhere,
                                 .operands_usage = "FILE [-- NVCC-FLAG...]"};

}  // namespace cudaprobe::cli
