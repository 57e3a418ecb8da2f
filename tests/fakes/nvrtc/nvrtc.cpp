// A stand-in for releases of NVRTC that cannot be had. A test copies it into a toolkit, beside an
// nvrtc.txt of "MAJOR MINOR ARCHITECTURE...". It compiles nothing: an image has only the header
// that the fake driver reads, and the source.
#include <dlfcn.h>
#include <elf.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "tests/fakes/faults.h"

namespace fake {
namespace {

constexpr int kInvalidOption = 5;
constexpr int kBuiltinOperationFailure = 7;

// What the assembler says of a source that is only this kernel's name.
constexpr char kResourceLines[] =
    "ptxas info    : Compiling entry function 'vector_add_singles' for 'sm_90'\n"
    "ptxas info    : Function properties for vector_add_singles\n"
    "ptxas         .     16 bytes stack frame, 8 bytes spill stores, 4 bytes spill loads\n"
    "ptxas info    : Used 12 registers, used 0 barriers, 64 bytes smem\n";

struct Program {
  std::string source;
  std::string log = {};
  std::string image = {};
};

std::vector<int> release() {
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(release), &own);
  std::ifstream file(std::filesystem::path(own.dli_fname).replace_filename("nvrtc.txt"));
  return {std::istream_iterator<int>(file), {}};
}

std::string ptx_for(int architecture, const std::string& source) {
  std::string ptx = ".version 7.0\n.target sm_" + std::to_string(architecture) + "\n";
  for (const std::string name : {"vector_add_quads", "vector_add_singles", "matrix_multiply"}) {
    if (source.find(name) != std::string::npos) ptx += ".visible .entry " + name + "(\n";
  }
  return ptx;
}

std::string cubin_for(int architecture) {
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_flags = architecture;
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

int copy_out(const std::string& text, char* out) {
  std::memcpy(out, text.data(), text.size());
  return 0;
}

int size_out(const std::string& text, size_t* out) {
  *out = text.size();
  return 0;
}

}  // namespace

extern "C" {

int nvrtcVersion(int* major, int* minor) {
  *major = release().at(0);
  *minor = release().at(1);
  return injected_error(__func__);
}

int nvrtcGetNumSupportedArchs(int* count) {
  if (const int error = injected_error(__func__)) return error;
  *count = static_cast<int>(release().size()) - 2;
  return 0;
}

int nvrtcGetSupportedArchs(int* architectures) {
  if (const int error = injected_error(__func__)) return error;
  const std::vector<int> numbers = release();
  std::copy(numbers.begin() + 2, numbers.end(), architectures);
  return 0;
}

int nvrtcCreateProgram(Program** program, const char* source, const char* /*name*/, int /*count*/,
                       const char* const* /*headers*/, const char* const* /*names*/) {
  if (const int error = injected_error(__func__)) return error;
  *program = new Program{source};
  return 0;
}

int nvrtcDestroyProgram(Program** program) {
  delete *program;
  return injected_error(__func__);
}

int nvrtcAddNameExpression(Program* /*program*/, const char* /*expression*/) {
  return injected_error(__func__);
}

int nvrtcGetLoweredName(Program* /*program*/, const char* /*expression*/, const char** lowered) {
  if (const int error = injected_error(__func__)) return error;
  *lowered = "_Z7lowered";
  return 0;
}

int nvrtcCompileProgram(Program* program, int count, const char* const* options) {
  if (const int error = injected_error(__func__)) return error;
  const std::vector<int> version = release();
  const std::string builtins =
      "libnvrtc-builtins.so." + std::to_string(version[0]) + "." + std::to_string(version[1]);
  // As the real one does, it asks the loader by soname.
  if (dlopen(builtins.c_str(), RTLD_NOW) == nullptr) return kBuiltinOperationFailure;
  for (const std::string option : std::vector(options, options + count)) {
    if (option == "--no-cache" && version[0] * 100 + version[1] < 1209) return kInvalidOption;
    if (option == "--ptxas-options=-v" && program->source == "vector_add_singles") {
      program->log = kResourceLines;
    }
    if (!option.starts_with("--gpu-architecture=")) continue;
    const int architecture = std::stoi(option.substr(option.find('_') + 1));
    program->image = option.find("=sm_") != std::string::npos
                         ? cubin_for(architecture)
                         : ptx_for(architecture, program->source);
  }
  return 0;
}

int nvrtcGetProgramLogSize(const Program* program, size_t* size) {
  if (const int error = injected_error(__func__)) return error;
  return size_out(program->log, size);
}
int nvrtcGetProgramLog(const Program* program, char* log) {
  if (const int error = injected_error(__func__)) return error;
  return copy_out(program->log, log);
}
int nvrtcGetCUBINSize(const Program* program, size_t* size) {
  if (const int error = injected_error(__func__)) return error;
  return size_out(program->image, size);
}
int nvrtcGetCUBIN(const Program* program, char* cubin) {
  if (const int error = injected_error(__func__)) return error;
  return copy_out(program->image, cubin);
}
int nvrtcGetPTXSize(const Program* program, size_t* size) {
  if (const int error = injected_error(__func__)) return error;
  return size_out(program->image, size);
}
int nvrtcGetPTX(const Program* program, char* ptx) {
  if (const int error = injected_error(__func__)) return error;
  return copy_out(program->image, ptx);
}
}

}  // namespace fake
