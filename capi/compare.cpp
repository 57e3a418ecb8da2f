#include "lib/saved/compare/compare.h"

#include "capi/boundary.h"
#include "capi/report.h"
#include "lib/report/comparison.h"

using namespace cudaprobe;

struct cudaprobe_comparison {
  Arena arena;
  Comparison model;
  cudaprobe_comparison_summary summary{};
  List<WithItems<cudaprobe_difference, cudaprobe_group>> differences;
};

namespace {

Result<List<ComparedReport>> read_reports(Arena& arena, const cudaprobe_compare_options& options) {
  if (options.report_count < 2 || options.report_count > INT32_MAX) {
    return invalid_argument(
        {"report_count is ", options.report_count, ": a comparison takes two reports or more"});
  }
  TRY(require(static_cast<const void*>(options.reports), "reports"));
  List<ComparedReport> reports;
  for (size_t i = 0; i < options.report_count; ++i) {
    const cudaprobe_report* report = options.reports[i];
    if (report == nullptr) return invalid_argument({"reports[", i, "] is NULL"});
    if (options.labels != nullptr && options.labels[i] == nullptr)
      return invalid_argument({"labels[", i, "] is NULL"});
    reports.push(arena, {options.labels == nullptr ? "" : options.labels[i], &report->observation,
                         &report->conclusion});
  }
  TRY(arena.status());
  return reports;
}

void publish(cudaprobe_comparison& handle) {
  Arena& arena = handle.arena;
  const Comparison& model = handle.model;
  const std::optional<size_t> odd = model.odd_one();
  handle.summary = {.headline = arena.c_string(headline(arena, model)),
                    .difference_count = model.differences.size(),
                    .odd_index = odd ? static_cast<int32_t>(*odd) : CUDAPROBE_UNKNOWN};
  for (const Difference& difference : model.differences) {
    List<cudaprobe_group> groups;
    for (const Group& group : difference.groups) {
      groups.push(arena,
                  {arena.c_string(group.value), group.reports.begin(), group.reports.size()});
    }
    handle.differences.push(arena, {{arena.c_string(difference.field),
                                     arena.c_string(difference.finding), groups.size()},
                                    groups});
  }
}

}  // namespace

cudaprobe_status cudaprobe_compare(const cudaprobe_compare_options* options,
                                   cudaprobe_comparison** comparison, cudaprobe_error* error) {
  return hand_over(comparison, error, [&]() -> Result<cudaprobe_comparison*> {
    TRY(require(options, "options"));
    TRY_LET(wanted, read_options(options, "cudaprobe_compare_options"));
    Arena scratch;
    TRY_LET(reports, read_reports(scratch, wanted));
    TRY_LET(handle, make_owned<cudaprobe_comparison>());
    handle->model = compare(handle->arena, reports);
    TRY(handle->arena.status());
    publish(*handle);
    TRY(handle->arena.status());
    return handle.release();
  });
}

const cudaprobe_comparison_summary* cudaprobe_comparison_summarize(
    const cudaprobe_comparison* comparison) {
  return comparison == nullptr ? nullptr : &comparison->summary;
}

const cudaprobe_difference* cudaprobe_comparison_difference_at(
    const cudaprobe_comparison* comparison, size_t index) {
  if (comparison == nullptr || index >= comparison->differences.size()) return nullptr;
  return &comparison->differences[index].fields;
}

const cudaprobe_group* cudaprobe_comparison_group_at(const cudaprobe_comparison* comparison,
                                                     size_t difference_index, size_t index) {
  const auto* difference = cudaprobe_comparison_difference_at(comparison, difference_index);
  if (difference == nullptr || index >= difference->group_count) return nullptr;
  return &comparison->differences[difference_index].items[index];
}

cudaprobe_status cudaprobe_comparison_render(const cudaprobe_comparison* comparison,
                                             cudaprobe_format format, char** text,
                                             cudaprobe_error* error) {
  return hand_over(text, error, [&]() -> Result<char*> {
    TRY(require(comparison, "comparison"));
    Arena scratch;  // not the comparison's, which other threads may be reading
    Text out;
    switch (format) {
      case CUDAPROBE_FORMAT_COLORED_TEXT: out.enable_colors(); [[fallthrough]];
      case CUDAPROBE_FORMAT_TEXT: write_text(scratch, comparison->model, out); break;
      case CUDAPROBE_FORMAT_JSON: write_json(scratch, comparison->model, out); break;
      case CUDAPROBE_FORMAT_PROMETHEUS:
        return invalid_argument({"a comparison has no Prometheus form; ask for text or JSON"});
      default: return invalid_argument({"no format has the number ", format});
    }
    TRY(scratch.status());
    return out.release();
  });
}

void cudaprobe_comparison_free(cudaprobe_comparison* comparison) {
  destroy(comparison);
}
