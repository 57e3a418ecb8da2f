#include <regex>

#include "cudaprobe.h"
#include "tests/support/test.h"

using namespace test;

namespace {

Output explain(const Strings& arguments) {
  return run(Strings{cli_path(), "explain"} + arguments, {with_no_driver()});
}

Json codes(const std::string& subject) {
  char* text = nullptr;
  INFO(subject);
  REQUIRE(cudaprobe_explain(subject.c_str(), CUDAPROBE_FORMAT_JSON, &text, nullptr) ==
          CUDAPROBE_OK);
  const Json json = Json::parse(text);
  cudaprobe_text_free(text);
  return json["codes"];
}

}  // namespace

TEST_CASE("a number is explained for every library that has it") {
  CHECK(codes("35").each("name") ==
        Strings{"cudaErrorInsufficientDriver", "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES"});
  CHECK(codes("7").each("library") == Strings{"driver", "runtime", "nvrtc", "cupti", "nvml"});
  CHECK(codes("NVRTC:7").each("name") == Strings{"NVRTC_ERROR_BUILTIN_OPERATION_FAILURE"});
  CHECK(codes(" 0x64\r\n").each("name") == Strings{"CUDA_ERROR_NO_DEVICE", "cudaErrorNoDevice"});
}

TEST_CASE("a name is found in any case") {
  CHECK(codes("cuda_error_stub_library")[0]["code"].integer() == 34);
  CHECK(codes("cudaErrorNoKernelImageForDevice")[0]["meaning"].text() ==
        codes("driver:209")[0]["meaning"].text());
}

TEST_CASE("the text gives a shared meaning once") {
  const Output output = explain({"802"});
  CHECK(output.status == 0);
  CHECK(output.out ==
        "CUDA_ERROR_SYSTEM_NOT_READY (driver code 802)\n"
        "cudaErrorSystemNotReady (runtime code 802)\n"
        "  The NVLink fabric is not ready. A machine with NVSwitches needs a running\n"
        "  fabric manager of the driver's version.\n");
}

TEST_CASE("a finding comes with its fix") {
  const Output output = explain({"devnode.uvm-missing"});
  CHECK(output.status == 0);
  CHECK(lines(output.out).at(0) == "devnode.uvm-missing (error)");
  CHECK_CONTAINS(output.out, "nvidia-modprobe");
}

TEST_CASE("no library is loaded") {
  const Machine machine("h100");
  CHECK(run({cli_path(), "explain", "100"}).status == 0);
  CHECK(machine.calls().empty());
}

TEST_CASE("what is unknown is refused by name") {
  for (const std::string subject :
       {"12345", "nvrtc:802", "cublas:1", "99999999999999999999", "1.5"}) {
    const Output output = explain({subject});
    CHECK(output.status == 2);
    CHECK(output.out == "");
    CHECK_CONTAINS(output.err, subject);
  }
  CHECK_CONTAINS(explain({"uvm"}).err, "module.uvm-not-loaded");
  CHECK_LACKS(explain({"\x1b[2J"}).err, "\x1b");
  CHECK(explain({}).status == 2);
  CHECK(explain({"1", "2"}).status == 2);
}

TEST_CASE("the C call checks its arguments") {
  char* text = nullptr;
  const auto status = [&](const char* subject, cudaprobe_format format) {
    return cudaprobe_explain(subject, format, &text, nullptr);
  };
  CHECK(status(nullptr, CUDAPROBE_FORMAT_TEXT) == CUDAPROBE_ERROR_INVALID_ARGUMENT);
  CHECK(status(" ", CUDAPROBE_FORMAT_TEXT) == CUDAPROBE_ERROR_INVALID_ARGUMENT);
  CHECK(status("1", 99) == CUDAPROBE_ERROR_INVALID_ARGUMENT);
  CHECK(status("no.such", CUDAPROBE_FORMAT_TEXT) == CUDAPROBE_ERROR_NOT_FOUND);
  CHECK(text == nullptr);
  CHECK(cudaprobe_explain("1", CUDAPROBE_FORMAT_TEXT, nullptr, nullptr) ==
        CUDAPROBE_ERROR_INVALID_ARGUMENT);
}

#ifdef TOOLKIT_INCLUDE
// A toolkit newer than our tables may have codes that they lack.
TEST_CASE("the tables agree with the toolkit's headers") {
  const std::string folder = TOOLKIT_INCLUDE "/";
  const bool is_known = contains(read_file(folder + "cuda.h"), "#define CUDA_VERSION 1300");
  const std::regex enumerator(
      R"(\s+((?:CUDA_ERROR|cudaError|NVRTC_ERROR|CUPTI_ERROR)\w+) *= *(\d{1,3})\b.*)");
  size_t compared = 0;
  for (const char* header : {"cuda.h", "driver_types.h", "nvrtc.h", "cupti_result.h"}) {
    if (!exists(folder + header)) continue;
    for (const std::string& line : lines(read_file(folder + header))) {
      std::smatch match;
      if (!contains(line, "= ") || !std::regex_match(line, match, enumerator)) continue;
      char* text = nullptr;
      const bool is_listed =
          cudaprobe_explain(match.str(1).c_str(), 0, &text, nullptr) == CUDAPROBE_OK;
      cudaprobe_text_free(text);
      if (!is_known && !is_listed) continue;
      const Json found = codes(match.str(1));
      CHECK(found[0]["code"].integer() == std::stoi(match.str(2)));
      CHECK(found[0]["meaning"].text().ends_with('.'));
      ++compared;
    }
  }
  CHECK(compared > 200);
}
#endif
