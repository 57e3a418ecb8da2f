// Some packages hold one library built for several versions of CUDA, and load one of the builds.
#include "lib/base/paths.h"
#include "lib/base/strings.h"
#include "lib/diagnosis/binary/rules.h"
#include "lib/diagnosis/catalogue/binary.h"

namespace cudaprobe {
namespace {

struct Build {
  const Binary* binary = nullptr;
  std::string_view before_version;
  std::string_view after_version;
  bool fails = false;
  bool works = false;
};

// If the file's name states a version, as in libx_cuda118.so, libx-cuda-12.4.so or x_cu13.so.
std::optional<Build> as_build(const Binary& binary) {
  const std::string_view name = base_name(binary.path);
  for (const std::string_view mark : {"cuda", "cuda-", "cuda_", "cu"}) {
    const size_t position = name.rfind(mark);
    if (position == std::string_view::npos) continue;
    const std::string_view rest = drop(name, position + mark.size());
    if (leading_digits(rest).empty()) continue;
    return Build{&binary, take(binary.path, binary.path.size() - rest.size()),
                 drop(rest, rest.find_first_not_of("0123456789._"))};
  }
  return std::nullopt;
}

void judge(Arena& arena, const Digest& digest, Build& build) {
  ScratchArena scratch(arena);
  FindingGroups groups(scratch);
  add_load_findings(scratch, digest.inspection, *build.binary, groups);
  add_code_findings(scratch, digest, *build.binary, groups);
  const List<Finding> all = groups.findings();
  const auto is_doubt = [](const Finding& each) {
    return each.verdict == Verdict::kUnknown || has_id(each, "binary.optional-part");
  };
  build.fails = all.find([](const Finding& each) { return each.severity == Severity::kError; });
  build.works = !build.fails && !all.find(is_doubt) && !build.binary->code.modules.empty();
}

void add_spare(Arena& arena, const Build& spare, const Build& working, FindingGroups& groups) {
  auto& group = groups.open("binary.optional-part", working.binary->path);
  if (group.is_new) {
    group.finding.summary =
        arena.concat({base_name(working.binary->path),
                      " can work here, but not all of its builds for other versions of CUDA."});
    group.finding.advice = "Nothing, unless the package loads one of those. Name it to see why.";
  }
  groups.add_evidence(group, {spare.binary->path, " cannot work"});
}

}  // namespace

List<const Binary*> without_spare_builds(Arena& arena, const Digest& digest,
                                         FindingGroups& groups) {
  const Inspection& inspection = digest.inspection;
  List<Build> builds;
  for (const Binary& binary : inspection.binaries) {
    std::optional<Build> build = as_build(binary);
    if (!build || !inspection.may_be_plugin(binary)) continue;
    judge(arena, digest, *build);
    builds.push(arena, *build);
  }
  List<const Binary*> kept;
  for (const Binary& binary : inspection.binaries) {
    const Build* build = builds.find([&](const Build& each) { return each.binary == &binary; });
    const auto stands_in = [build](const Build& other) {
      return other.works && other.before_version == build->before_version &&
             other.after_version == build->after_version;
    };
    const Build* working = build != nullptr && build->fails ? builds.find(stands_in) : nullptr;
    const auto needs_it = [&binary](const Binary* each) { return each->brings_in(binary); };
    if (working != nullptr) {
      add_spare(arena, *build, *working, groups);
    } else if (binary.role != BinaryRole::kDependency || kept.find(needs_it)) {
      kept.push(arena, &binary);
    }
  }
  return kept;
}

}  // namespace cudaprobe
