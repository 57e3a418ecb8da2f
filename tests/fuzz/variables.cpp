// Environment variables: the mask against a model of the driver, and the rest through their rules.
#include <set>

#include "lib/host/libraries/loader.h"
#include "lib/host/program/environment.h"
#include "lib/model/program/visible_devices.h"
#include "lib/os/files.h"
#include "lib/report/json.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/judged.h"

namespace {

using namespace cudaprobe;
using namespace fuzz;

const Strings kUuids = {
    "GPU-a0000000-7d44-4f06-9b3e-0123456789ab", "GPU-a1000001-7d44-4f06-9b3e-0123456789ab",
    "GPU-a1000002-7d44-4f06-9b3e-0123456789ab", "GPU-b3000003-7d44-4f06-9b3e-0123456789ab"};

MaskTargets four_gpus(Arena& arena) {
  MaskTargets targets{.gpu_count = kUuids.size(), .mig_uuids = List<std::string_view>()};
  for (const std::string& uuid : kUuids) targets.uuids.push(arena, uuid);
  return targets;
}

std::string any_mask() {
  const bool by_uuid = one_in(3);
  Strings entries(1 + below(4));
  for (std::string& entry : entries) {
    entry = by_uuid != one_in(12) ? one_of(kUuids).substr(0, 5 + below(40))
                                  : one_of({"", "", " ", "+", "cuda:"}) + std::to_string(below(5));
  }
  return input(mutated_text(joined(entries, one_in(8) ? one_of({";", " ", ", "}) : ",")));
}

std::vector<size_t> named_by_uuid(const std::string& entry) {
  std::vector<size_t> named;
  if (!matches(entry, "GPU-.+")) return named;
  const std::string typed = test::replaced(entry, "-", "");
  for (size_t gpu = 0; gpu < kUuids.size(); ++gpu) {
    const std::string uuid = test::replaced(kUuids[gpu], "-", "");
    const size_t size = std::min(typed.size(), uuid.size());
    if (strncasecmp(typed.c_str(), uuid.c_str(), size) == 0) named.push_back(gpu);
  }
  return named;
}

std::vector<size_t> named_by_number(const std::string& entry) {
  char* end = nullptr;
  const auto gpu = static_cast<uint32_t>(strtol(entry.c_str(), &end, 10));
  if (end == entry.c_str() || gpu >= kUuids.size()) return {};
  return {gpu};
}

std::vector<size_t> model_visible_gpus(const std::string& value) {
  std::vector<size_t> visible;
  for (const std::string& entry : fields_of(value, ",")) {
    const auto named = value.starts_with("GPU-") ? named_by_uuid(entry) : named_by_number(entry);
    if (named.size() != 1) break;
    if (std::ranges::count(visible, named[0]) > 0) return {};
    visible.push_back(named[0]);
  }
  return visible;
}

Conclusion judged_environment(Arena& arena) {
  Observation seen;
  seen.subjects.push(arena, {.environment = read_environment(test::own_host(arena))});
  return test::judged(arena, {ProbeKind::kEnvironment, Depth::kPassive}, seen);
}

const Finding* finding_about(const Conclusion& report, std::string_view id, std::string_view name) {
  return report.findings.find([&](const Finding& finding) {
    return finding.id == id && finding.summary.find(name) != std::string_view::npos;
  });
}

bool model_is_valid(const VariableSpec& spec, const std::string& value) {
  const auto is_within = [&](const Strings& part) {
    errno = 0;
    const int64_t number = part.empty() ? -1 : strtoll(part[1].c_str(), nullptr, 10);
    return errno == 0 && number >= spec.min && number <= spec.max;
  };
  if (value.empty()) return true;
  switch (spec.form) {
    case Form::kChoice: return std::ranges::count(fields_of(std::string(spec.accepts), " "), value);
    case Form::kInteger: return is_within(match(value, "(-?[0-9]+)"));
    case Form::kNumber: return is_within(match(value, "(-?[0-9]+)(\\.[0-9]*)?"));
    case Form::kMemoryLimits: return matches(value + ",", "([^,=]+=[0-9]+[MG]B?,)+");
    default: return true;
  }
}

}  // namespace

TEST_CASE("CUDA_VISIBLE_DEVICES shows the GPUs that the driver's rules give") {
  for_random_inputs("masks", [] {
    const std::string value = any_mask();
    Arena arena;
    const Mask mask = read_mask(arena, exact(value), four_gpus(arena));
    std::vector<size_t> visible;
    for (size_t i = 0; i < mask.visible_count(); ++i)
      visible.push_back(mask.entries[i].gpu.value());
    REQUIRE(visible == model_visible_gpus(value));
    REQUIRE(mask.entries.size() == fields_of(value, ",").size());
    return !visible.empty();
  });
}

TEST_CASE("a repaired mask is read to its end, and needs no more repair") {
  for_random_inputs("masks to repair", [] {
    const std::string value = any_mask();
    Arena arena;
    const auto repaired = repaired_mask(arena, exact(value), four_gpus(arena));
    if (!repaired) return false;
    const std::string text(*repaired);
    REQUIRE(model_visible_gpus(text).size() == fields_of(text, ",").size());
    REQUIRE(repaired_mask(arena, text, four_gpus(arena)) == repaired);
    return true;
  });
}

TEST_CASE("a variable is invalid just when it breaks its form, and its fix is valid") {
  for_random_inputs(
      "values of variables",
      [] {
        const VariableSpec spec = one_of(variable_specs());
        const std::string name(spec.name);
        const std::string value = mutated_text(one_of(
            {"0", "1", "32", "true", "50.5", "LAZY", "2x", "0=5GB,1=512MB", "/usr/lib", "0,1"}));
        const test::ScopedEnv changed({input(name + "=" + value)});
        Arena arena;
        const Conclusion report = judged_environment(arena);
        Text json;
        write_json(arena, report, json);
        REQUIRE(test::Json::parse(std::string(json.view()))["findings"].size() ==
                report.findings.size());
        const Finding* invalid = finding_about(report, "env.value-invalid", name);
        REQUIRE((invalid == nullptr) == model_is_valid(spec, value));
        if (invalid == nullptr) return true;
        const auto fixed = invalid->changes.variables[0].value;
        REQUIRE(model_is_valid(spec, std::string(fixed.value_or(""))));
        return false;
      },
      2);
}

TEST_CASE("one slip in a variable's name is noticed, and a near miss is never far") {
  for_random_inputs(
      "names of variables",
      [] {
        const VariableSpec spec = one_of(variable_specs());
        std::string name(spec.name);
        const size_t place = 5 + below(name.size() - 5);
        name.replace(place, below(2), one_of({"Q", "7", "-"}));
        const bool is_watched = name.starts_with("CUDA_") && spec.role != Role::kLegacy &&
                                spec.role != Role::kConvention;
        if (is_watched)
          REQUIRE(find_near_miss(exact(input(name))) == find_variable_spec(spec.name));

        name = input(mutated_text(name));
        const VariableSpec* meant = find_near_miss(exact(name));
        if (meant == nullptr) return false;
        REQUIRE(name != meant->name);
        std::multiset<int> lacking(meant->name.begin(), meant->name.end());
        for (const unsigned char letter : name) lacking.extract(toupper(letter));
        REQUIRE(lacking.size() <= 3);
        REQUIRE(name.size() <= meant->name.size() + 3);
        return true;
      },
      10);
}

TEST_CASE("a library path is split and expanded as the loader does it") {
  for_random_inputs(
      "library paths",
      [] {
        const std::string value = input(
            mutated_text("/usr/local/cuda/lib64:$ORIGIN/../lib;/opt/${ORIGIN}:/a b:/$ORIGINAL"));
        Arena arena;
        const Strings entries = value.empty() ? Strings() : fields_of(value, ":;");
        REQUIRE(strings_of(loader_entries(arena, kLdLibraryPath, exact(value))) == entries);
        Strings preloads = fields_of(value, ": ");
        std::erase(preloads, "");
        REQUIRE(strings_of(loader_entries(arena, kLdPreload, exact(value))) == preloads);

        const Requester program[] = {{"/app/bin/program"}};
        const SearchPath path = Loader(test::own_host(arena), kNativeTarget, "")
                                    .search_path(arena, program, exact(value));
        REQUIRE(path.folders.size() == entries.size());
        for (size_t i = 0; i < entries.size(); ++i) {
          std::string folder = entries[i];
          for (Strings part;
               !(part = match(folder, "(.*)\\$(\\{ORIGIN}(.*)|ORIGIN([^[:alnum:]_].*)?)"))
                    .empty();) {
            folder = part[1] + "\1" + part[3] + part[4];
          }
          if (test::contains(entries[i], "\1")) continue;
          REQUIRE(path.folders[i].path == absolute_path(arena, *real_path(arena, "."),
                                                        test::replaced(folder, "\1", "/app/bin")));
        }
        return entries.size() == 5;
      },
      3);
}
