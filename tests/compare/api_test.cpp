// cudaprobe_compare, as a C program uses it.
#include <cstdlib>
#include <utility>

#include "lib/base/arena.h"
#include "tests/support/report.h"

using namespace test;

namespace {

// Counts requests for memory down, and refuses the one that reaches zero.
thread_local long requests_left = 0;

bool refuses() {
  return requests_left > 0 && --requests_left == 0;
}

using Comparison = std::unique_ptr<cudaprobe_comparison, void (*)(cudaprobe_comparison*)>;

Report doctor(const Strings& changes = {}, const Env& variables = {}) {
  const Machine machine("small-pair", changes);
  const ScopedEnv env(variables);
  const cudaprobe_options options = on(machine);
  return Report([&](auto... out) { return cudaprobe_probe_doctor(&options, nullptr, out...); });
}

Comparison compare(const std::vector<const cudaprobe_report*>& reports,
                   const char* const* labels = nullptr, cudaprobe_error* error = nullptr) {
  const cudaprobe_compare_options options = {sizeof options, static_cast<uint32_t>(reports.size()),
                                             reports.data(), labels};
  cudaprobe_comparison* comparison = nullptr;
  const cudaprobe_status status = cudaprobe_compare(&options, &comparison, error);
  CHECK((status == CUDAPROBE_OK) == (comparison != nullptr));
  return {comparison, cudaprobe_comparison_free};
}

std::string render(const Comparison& comparison, cudaprobe_format format,
                   cudaprobe_error* error = nullptr) {
  char* text = nullptr;
  if (cudaprobe_comparison_render(comparison.get(), format, &text, error) != CUDAPROBE_OK)
    return "";
  std::string copy = text;
  cudaprobe_text_free(text);
  return copy;
}

std::string saved(const Report& report) {
  char* text = nullptr;
  REQUIRE(cudaprobe_report_save(report.get(), nullptr, &text, nullptr) == CUDAPROBE_OK);
  std::string copy = text;
  cudaprobe_text_free(text);
  return copy;
}

Report on_host(const Report& report, const std::string& host) {
  std::string text = saved(report);
  const size_t start = text.find("\"host_name\": ");
  text.replace(start, text.find('\n', start) - start, R"("host_name": ")" + host + "\",");
  return Report([&](auto... out) { return cudaprobe_replay(text.data(), text.size(), out...); });
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
#define WRAP(Type, name, parameters)        \
  extern "C" Type __real_##name parameters; \
  extern "C" Type __wrap_##name parameters

WRAP(void*, malloc, (size_t size)) {
  return refuses() ? nullptr : __real_malloc(size);
}

WRAP(void*, realloc, (void* block, size_t size)) {
  return refuses() ? nullptr : __real_realloc(block, size);
}

WRAP(void*, _ZN9cudaprobe5Arena8allocateEmm,
     (cudaprobe::Arena * arena, size_t count, size_t size)) {
  if (refuses()) arena->mark_failed();
  return __real__ZN9cudaprobe5Arena8allocateEmm(arena, count, size);
}

// A string_view, which C cannot name.
struct View {
  size_t size;
  const char* data;
};

WRAP(View, _ZN9cudaprobe5Arena6concatESt16initializer_listINS_5PieceEE,
     (cudaprobe::Arena * arena, cudaprobe::Pieces pieces)) {
  if (refuses()) arena->mark_failed();
  return __real__ZN9cudaprobe5Arena6concatESt16initializer_listINS_5PieceEE(arena, pieces);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

TEST_CASE("a comparison outlives its reports and labels, and leaves them as they were") {
  Comparison comparison(nullptr, cudaprobe_comparison_free);
  {
    const Report good = doctor();
    const Report bad = doctor({}, {"CUDA_VISIBLE_DEVICES="});
    const std::string before = saved(good) + saved(bad);
    std::string name = "the sick node";
    const char* labels[] = {"a", name.c_str(), "c"};
    comparison = compare({good.get(), bad.get(), good.get()}, labels);
    name.assign(name.size(), '?');
    CHECK(saved(good) + saved(bad) == before);
  }
  const cudaprobe_comparison_summary& summary = *cudaprobe_comparison_summarize(comparison.get());
  CHECK(summary.odd_index == 1);
  CHECK_CONTAINS(summary.headline,
                 "the sick node is the odd one out of 3, in CUDA_VISIBLE_DEVICES");
  CHECK(cudaprobe_comparison_difference_at(comparison.get(), summary.difference_count) == nullptr);

  const Json json = Json::parse(render(comparison, CUDAPROBE_FORMAT_JSON));
  REQUIRE(json["differences"].size() == summary.difference_count);
  for (size_t i = 0; i < summary.difference_count; ++i) {
    const cudaprobe_difference& difference =
        *cudaprobe_comparison_difference_at(comparison.get(), i);
    const Json& expected = json["differences"][i];
    CHECK(difference.field == expected["field"].text());
    CHECK(difference.finding == (expected["finding"].is_null() ? "" : expected["finding"].text()));
    REQUIRE(difference.group_count == 2);
    const cudaprobe_group& most = *cudaprobe_comparison_group_at(comparison.get(), i, 0);
    CHECK(most.value == expected["groups"][0]["value"].text());
    CHECK(std::vector(most.report_indices, most.report_indices + most.report_count) ==
          std::vector<size_t>{0, 2});
    CHECK(cudaprobe_comparison_group_at(comparison.get(), i, 2) == nullptr);
  }
  CHECK_CONTAINS(render(comparison, CUDAPROBE_FORMAT_COLORED_TEXT), "\x1b[");
  CHECK_LACKS(render(comparison, CUDAPROBE_FORMAT_TEXT), "\x1b[");
}

TEST_CASE("without labels, reports go by their hosts if those tell them apart") {
  const Report report = doctor();
  const Report first = on_host(report, "node-a");
  const auto labels_beside = [&](const Report& second) {
    const Comparison comparison = compare({first.get(), second.get()});
    CHECK(cudaprobe_comparison_summarize(comparison.get())->odd_index == CUDAPROBE_UNKNOWN);
    return Json::parse(render(comparison, CUDAPROBE_FORMAT_JSON))["reports"].each("label");
  };
  CHECK(labels_beside(on_host(report, "node-b")) == Strings{"node-a", "node-b"});
  CHECK(labels_beside(first) == Strings{"report 1", "report 2"});
  CHECK(labels_beside(on_host(report, "")) == Strings{"report 1", "report 2"});
}

TEST_CASE("a bad argument is named") {
  const Report report = doctor();
  cudaprobe_error error;
  const auto says = [&](const char* message) {
    CHECK(error.status == CUDAPROBE_ERROR_INVALID_ARGUMENT);
    CHECK_CONTAINS(error.message, message);
  };
  compare({report.get()}, nullptr, &error);
  says("report_count is 1");
  compare({report.get(), nullptr}, nullptr, &error);
  says("reports[1] is NULL");
  const char* labels[] = {nullptr, "b"};
  compare({report.get(), report.get()}, labels, &error);
  says("labels[0] is NULL");
  cudaprobe_comparison* none = nullptr;
  cudaprobe_compare(nullptr, &none, &error);
  says("options is NULL");
  const cudaprobe_compare_options empty = {sizeof empty, 2};
  cudaprobe_compare(&empty, &none, &error);
  says("reports is NULL");
  render(compare({report.get(), report.get()}), CUDAPROBE_FORMAT_PROMETHEUS, &error);
  says("no Prometheus form");
  render({nullptr, cudaprobe_comparison_free}, CUDAPROBE_FORMAT_TEXT, &error);
  says("comparison is NULL");
  CHECK(cudaprobe_comparison_summarize(nullptr) == nullptr);
  CHECK(cudaprobe_comparison_group_at(nullptr, 0, 0) == nullptr);
  cudaprobe_comparison_free(nullptr);
}

TEST_CASE("a lack of memory is an error, at whichever request it comes") {
  const Report good = doctor();
  const Report hot = doctor({"gpu1.celsius = 95"}, {"CUDA_HOME=/home/someone/cuda"});
  const Report hidden = doctor({}, {"CUDA_VISIBLE_DEVICES=GPU-ffffffff"});
  const std::vector reports = {good.get(), hot.get(), hidden.get(), good.get()};
  const std::string whole = render(compare(reports), CUDAPROBE_FORMAT_TEXT);
  const long step = std::getenv("EVERY_FAULT") != nullptr ? 1 : 23;
  long refusals = 0;
  for (long nth = 1;; nth += step) {
    cudaprobe_error error;
    requests_left = nth;
    const Comparison comparison = compare(reports, nullptr, &error);
    const std::string text = comparison ? render(comparison, CUDAPROBE_FORMAT_TEXT, &error) : "";
    if (std::exchange(requests_left, 0) > 0) break;
    ++refusals;
    CAPTURE(nth);
    REQUIRE((error.status == CUDAPROBE_ERROR_OUT_OF_MEMORY || text == whole));
  }
  CHECK(refusals > 100);
}
