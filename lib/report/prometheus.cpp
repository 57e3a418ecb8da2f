#include "lib/report/prometheus.h"

#include <algorithm>
#include <cmath>

#include "lib/base/printable.h"
#include "lib/base/strings.h"

namespace cudaprobe {
namespace {

struct Metric {
  std::string_view name;  // after "cudaprobe_"
  std::string_view help;
  bool adds_up = false;  // whether a repeated series is summed, or else left out
};

constexpr Metric kLastRun = {"last_run_timestamp_seconds", "When the probe ended."};
constexpr Metric kInfo = {"info", "The versions of cudaprobe and of the driver."};
constexpr Metric kVerdict = {"verdict", "The verdict of the probe, and the finding behind it."};
constexpr Metric kGpus = {"gpus", "How many GPUs the probe reported on."};
constexpr Metric kGpuInfo = {"gpu_info", "The address and the model of a GPU."};
constexpr Metric kGpuVerdict = {"gpu_verdict", "The verdict on a GPU."};
constexpr Metric kTotalMemory = {"gpu_total_memory_bytes", "All the memory of a GPU."};
constexpr Metric kFreeMemory = {"gpu_free_memory_bytes", "The free memory of a GPU."};
constexpr Metric kFindings = {"findings", "How many findings have this id.", true};
constexpr Metric kChecks = {"checks", "How many checks had this outcome.", true};
constexpr Metric kDuration = {"check_duration_seconds", "How long a check took.", true};
constexpr std::string_view kMeasurementHelp = "A measurement that a check took.";

struct Label {
  std::string_view name;
  std::string_view value;
};
using Labels = std::initializer_list<Label>;

// The format has these three escapes and no others, and a reader drops a file that is not UTF-8.
std::string_view escaped(std::string_view character) {
  if (character == "\\") return "\\\\";
  if (character == "\"") return "\\\"";
  if (character == "\n") return "\\n";
  return is_printable_character(character) ? character : "\xef\xbf\xbd";
}

// Gathers series, since a metric's must stand together, and one duplicate spoils a whole scrape.
class Exposition {
 public:
  Exposition(Arena& arena, std::string_view probe) : arena_(arena), probe_(probe) {}

  void add(const Metric& metric, Labels labels, double value = 1) {
    Family* family = std::isfinite(value) ? family_of(metric) : nullptr;
    if (family == nullptr) return;
    const std::string_view text = label_text(labels);
    for (Series& series : family->series) {
      if (series.labels != text) continue;
      if (metric.adds_up) series.value += value;
      return;
    }
    family->series.push(arena_, {arena_.copy(text), value});
  }

  void write(Text& out) const {
    if (!labels_.status()) out.mark_failed();
    for (const auto& [metric, all_series] : families_) {
      out.append({"# HELP cudaprobe_", metric.name, ' ', metric.help, '\n'});
      out.append({"# TYPE cudaprobe_", metric.name, " gauge\n"});
      for (const auto& [labels, value] : all_series) {
        out.append({"cudaprobe_", metric.name, '{', labels, "} ", General{value}, '\n'});
      }
    }
  }

 private:
  struct Series {
    std::string_view labels;
    double value = 0;
  };
  struct Family {
    Metric metric;
    List<Series> series;
  };

  // Null if memory ran out.
  Family* family_of(const Metric& metric) {
    const auto is_it = [&](const Family& each) { return each.metric.name == metric.name; };
    if (families_.find(is_it) == nullptr) families_.push(arena_, {.metric = metric});
    Family* found = std::find_if(families_.begin(), families_.end(), is_it);
    return found == families_.end() ? nullptr : found;
  }

  // Valid until the next call. The probe's name lets the files of several probes share a folder.
  std::string_view label_text(Labels labels) {
    labels_.clear();
    labels_.append({"probe=\"", probe_, '"'});
    for (auto [name, rest] : labels) {
      if (rest.empty()) continue;
      labels_.append({',', name, "=\""});
      while (!rest.empty()) {
        const std::string_view character = first_utf8_character(rest);
        labels_.append({escaped(character)});
        rest.remove_prefix(std::max<size_t>(1, character.size()));
      }
      labels_.append({'"'});
    }
    return labels_.view();
  }

  Arena& arena_;
  std::string_view probe_;
  List<Family> families_;
  Text labels_;
};

void add_device(Exposition& metrics, Label uuid, const Device& device, Verdict verdict) {
  metrics.add(kGpuInfo, {uuid, {"pci_address", device.pci_address}, {"model", device.name}});
  metrics.add(kGpuVerdict, {uuid, {"verdict", name_of(verdict)}});
  if (const auto bytes = device.total_memory_bytes) {
    metrics.add(kTotalMemory, {uuid}, static_cast<double>(*bytes));
  }
  if (const auto bytes = device.free_memory_bytes) {
    metrics.add(kFreeMemory, {uuid}, static_cast<double>(*bytes));
  }
}

// Prometheus wants times in seconds.
Measurement in_base_units(Arena& arena, Measurement measurement) {
  const auto [name, value] = measurement;
  if (!name.ends_with(std::string_view("_ns"))) return measurement;
  return {arena.concat({take(name, name.size() - 2), "seconds"}), value / 1e9};
}

void add_check(Arena& arena, Exposition& metrics, Label uuid, const Check& check) {
  const Label name = {"check", name_of(check.stage)};
  const Label route = {"route", name_of(check.route)};
  metrics.add(kChecks, {uuid, name, route, {"outcome", name_of(check.outcome)}});
  if (check.outcome == Outcome::kSkipped) return;
  metrics.add(kDuration, {uuid, name, route}, static_cast<double>(check.duration_ns) / 1e9);
  for (const Measurement& each : check.measurements) {
    const auto [measurement, value] = in_base_units(arena, each);
    metrics.add({arena.concat({"check_", measurement}), kMeasurementHelp}, {uuid, name, route},
                value);
  }
}

}  // namespace

void write_prometheus(Arena& arena, const Conclusion& report, Text& out) {
  const auto uuid_of = [&](std::optional<size_t> device) {
    return Label{"uuid", device ? device_id(arena, report.devices[*device]) : ""};
  };
  Exposition metrics(arena, name_of(report.request.kind));
  metrics.add(kLastRun, {}, static_cast<double>(report.finished_at_s));
  metrics.add(kInfo,
              {{"version", CUDAPROBE_VERSION}, {"driver_version", report.facts.driver_version}});
  metrics.add(kVerdict, {{"verdict", name_of(report.verdict)}, {"cause", report.cause_id()}});
  metrics.add(kGpus, {}, static_cast<double>(report.devices.size()));
  for (size_t index = 0; index < report.devices.size(); ++index) {
    add_device(metrics, uuid_of(index), report.devices[index],
               report.device_verdicts[index].verdict);
  }
  for (const Finding& finding : report.findings) {
    metrics.add(kFindings, {uuid_of(finding.device),
                            {"finding", finding.id},
                            {"severity", name_of(finding.severity)},
                            {"action", name_of(finding.action)}});
  }
  for (const Check& check : report.checks) add_check(arena, metrics, uuid_of(check.device), check);
  metrics.write(out);
}

}  // namespace cudaprobe
