#include <tuple>

#include "lib/base/paths.h"
#include "lib/base/shell.h"
#include "lib/base/strings.h"
#include "lib/diagnosis/binary/rules.h"
#include "lib/diagnosis/catalogue/binary.h"

namespace cudaprobe {
namespace {

constexpr size_t kSymbolsShown = 3;

bool is_from_driver(const Need& need) {
  const CudaLibrary* library = cuda_library_named(need.name);
  return library != nullptr && library->origin == LibraryOrigin::kDriver;
}

// A part of the package that has kernels, and all the libraries that it needs.
bool is_working_part(const Binary& binary) {
  const auto is_lacking = [](const Need& need) {
    return need.state == NeedState::kMissing && !need.is_opened_later;
  };
  return binary.role != BinaryRole::kDependency && !binary.code.modules.empty() &&
         !binary.needs.find(is_lacking);
}

bool are_of_different_versions(const Need& left, const Need& right) {
  const auto& [one, other] = std::tie(left.toolkit_version, right.toolkit_version);
  if (!one || !other) return false;
  if (one->major != other->major) return true;
  // Package managers mix minor versions under one root on purpose.
  return left.toolkit_root != right.toolkit_root && one->minor && other->minor && *one != *other;
}

bool may_be_of_different_versions(const Need& left, const Need& right) {
  const bool are_alike = left.toolkit_version && left.toolkit_version->minor &&
                         left.toolkit_version == right.toolkit_version;
  return left.toolkit_root != right.toolkit_root && !are_alike;
}

class LoadRules {
 public:
  LoadRules(Arena& arena, const Inspection& inspection, const Binary& binary, FindingGroups& groups)
      : arena_(arena),
        inspection_(inspection),
        binary_(binary),
        name_(base_name(binary.path)),
        groups_(groups) {}

  void apply() {
    if (!binary_.missing_interpreter.empty()) add_missing_interpreter();
    for (const Need& need : binary_.needs) {
      if (need.state == NeedState::kMissing) add_missing(need);
      if (need.state == NeedState::kBroken) add_broken(need);
      if (need.state == NeedState::kStub) add_stub(need);
    }
    for (const Unresolved& each : binary_.unresolved) add_unresolved(each);
    if (!binary_.link_needs.empty() || binary_.needs_device_link) add_link_flags();
    add_mixed_toolkits();
  }

 private:
  using Group = FindingGroups::Group;

  void add_missing_interpreter() {
    Group& group = groups_.open("binary.library-missing", binary_.missing_interpreter);
    if (group.is_new) {
      group.finding.summary = arena_.concat(
          {name_, " cannot start: its loader, ", binary_.missing_interpreter, ", is missing."});
      group.finding.advice = "Get a build for this system's C library.";
    }
    groups_.add_evidence(group, {"needed by ", binary_.path});
  }

  FindingId id_for_missing(const Need& need, const LibraryCopy* copy,
                           const LibraryCopy* other_version) const {
    if (copy != nullptr) return "binary.library-off-path";
    if (other_version != nullptr) return "binary.library-other-version";
    // Packages carry plug-ins for software that need not be installed, such as MPI.
    const bool is_optional = !cuda_library_named(need.name) && inspection_.may_be_plugin(binary_) &&
                             inspection_.binaries.find(is_working_part);
    return is_optional ? FindingId("binary.optional-part") : FindingId("binary.library-missing");
  }

  void add_missing(const Need& need) {
    const auto is_a_version = [&need](const LibraryCopy& each) {
      return unversioned_name(each.soname) == unversioned_name(need.name);
    };
    const LibraryCopy* copy = inspection_.copies.find(
        [&need](const LibraryCopy& each) { return each.soname == need.name; });
    // A machine without a driver has no GPU to compare with, which is said elsewhere.
    if (need.is_opened_later && copy == nullptr) return;
    const FindingId id = id_for_missing(need, copy, inspection_.copies.find(is_a_version));
    Group& group = groups_.open(id, need.name);
    if (group.is_new) {
      word_missing(need, copy, group.finding);
      for (const LibraryCopy& each : inspection_.copies) {
        if (copy == nullptr ? is_a_version(each) : each.soname == need.name) {
          groups_.add_evidence(group, {each.soname, " is installed as ", each.path});
        }
      }
    }
    if (!need.defect.empty()) groups_.add_evidence(group, {need.defect});
    groups_.add_evidence(group, {"needed by ", need.needed_by});
  }

  std::string_view path_fix(std::string_view folder) {
    // The loader would split the name there, and search other folders.
    if (folder.find_first_of(":;") != std::string_view::npos) {
      return "Move it to a folder with no : or ; in its path, and add that to LD_LIBRARY_PATH.";
    }
    return arena_.concat({"export LD_LIBRARY_PATH=", shell_word(arena_, folder),
                          "\"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\""});
  }

  void word_missing(const Need& need, const LibraryCopy* copy, Finding& finding) {
    std::string_view ending = "which the loader cannot find.";
    if (copy != nullptr) {
      ending = "which is installed where the loader does not look.";
      finding.advice = path_fix(folder_name(copy->path));
    } else if (has_id(finding, "binary.library-other-version")) {
      ending = "but only another major version is installed.";
    } else if (is_from_driver(need)) {
      finding.advice =
          "It comes with NVIDIA's driver: cudaprobe doctor says why that is absent. To ask about "
          "a machine that has one, use --arch.";
    }
    finding.summary = arena_.concat({name_, " needs ", need.name, ", ", ending});
  }

  void add_route(Group& group, const Need& need) {
    groups_.add_evidence(group,
                         {need.file.path, " is reached through ", name_of(need.file.found_by),
                          need.named_by.empty() ? "" : " of ", need.named_by});
  }

  void add_broken(const Need& need) {
    Group& group = groups_.open("binary.library-broken", need.file.path);
    if (group.is_new) {
      group.finding.summary =
          arena_.concat({"The ", need.name, " that ", name_, " would get is ", need.defect, '.'});
    }
    add_route(group, need);
  }

  void add_stub(const Need& need) {
    Group& group = groups_.open("binary.library-stub", need.file.path);
    Finding& finding = group.finding;
    if (group.is_new) {
      finding.summary = arena_.concat({name_, " would get a stub of ", need.name, " through ",
                                       name_of(need.file.found_by), '.'});
    }
    if (group.is_new && need.named_by.empty()) {
      const bool is_variable = need.file.found_by == FoundBy::kLibraryPath;
      finding.action = is_variable ? Action::kChangeEnvironment : Action::kConfigureSystem;
      finding.advice =
          arena_.concat({"Take ", shell_word(arena_, folder_name(need.file.path)), " off ",
                         is_variable ? "LD_LIBRARY_PATH." : "the loader's path."});
    }
    add_route(group, need);
  }

  void add_unresolved(const Unresolved& unresolved) {
    Group& group = groups_.open("binary.symbol-missing", unresolved.library);
    if (group.is_new) {
      group.finding.summary =
          arena_.concat({base_name(unresolved.needed_by), " needs ", unresolved.name,
                         ", which this ", base_name(unresolved.library), " does not have."});
      groups_.add_evidence(group, {"the loader would take ", unresolved.library});
    }
    groups_.add_evidence(group, {unresolved.needed_by, " needs ", unresolved.name});
  }

  void add_link_flags() {
    // In a package, whatever was loaded before supplies them.
    if (binary_.kind == BinaryKind::kSharedObject && binary_.role != BinaryRole::kNamed) return;
    const FindingId id = !binary_.is_linked() ? FindingId("binary.link-flags")
                         : binary_.kind == BinaryKind::kExecutable
                             ? FindingId("binary.symbol-missing")
                             : FindingId("binary.underlinked");
    const std::string_view flags = join(arena_, binary_.link_flags(arena_), " ");
    Group& group = groups_.open(id, flags);
    if (group.is_new) {
      group.finding.summary = arena_.concat({name_, " has undefined references to CUDA, and needs ",
                                             flags.empty() ? "nvcc's device link" : flags, '.'});
      group.finding.action = Action::kRebuild;
      group.finding.advice = link_fix(flags);
    }
    for (const LinkNeed& need : binary_.link_needs) {
      const std::span<const std::string_view> all(need.symbols);
      // The last in order, since those that nvcc generates sort first.
      const auto shown = all.last(std::min(all.size(), kSymbolsShown));
      groups_.add_evidence(
          group, {name_, " calls ", need.library()->title, " (-l", need.link_name,
                  "): ", join(arena_, shown, ", "), shown.size() < all.size() ? " and more" : ""});
    }
  }

  std::string_view link_fix(std::string_view flags) {
    List<std::string_view> steps;
    if (binary_.needs_device_link) steps.push(arena_, "Link with nvcc, or run nvcc -dlink first.");
    if (!flags.empty()) {
      steps.push(arena_, arena_.concat({"Put ", flags, " after the objects on the link line."}));
    }
    const auto is_driver = [](const LinkNeed& need) {
      return need.library()->origin == LibraryOrigin::kDriver;
    };
    if (binary_.link_needs.find(is_driver)) {
      steps.push(arena_, "Without a driver, add -L for the toolkit's lib64/stubs folder.");
    }
    return join(arena_, steps, " ");
  }

  bool any_pair(bool (*differ)(const Need&, const Need&)) const {
    return binary_.needs.find([&](const Need& left) {
      return !left.toolkit_root.empty() && binary_.needs.find([&](const Need& right) {
        return !right.toolkit_root.empty() && differ(left, right);
      });
    });
  }

  void add_mixed_toolkits() {
    const bool is_certain = any_pair(are_of_different_versions);
    if (!is_certain && !any_pair(may_be_of_different_versions)) return;
    Group& group = groups_.open(
        is_certain ? FindingId("binary.mixed-toolkits") : FindingId("binary.mixed-sources"), "");
    if (!group.is_new) return;
    group.finding.summary = arena_.concat({name_, " would get CUDA libraries from ",
                                           is_certain ? "different toolkits." : "several places."});
    for (const Need& need : binary_.needs) {
      if (need.toolkit_root.empty()) continue;
      groups_.add_evidence(
          group, {need.file.path, ", of CUDA ", toolkit_version_text(arena_, need.toolkit_version),
                  ", through ", name_of(need.file.found_by)});
    }
  }

  Arena& arena_;
  const Inspection& inspection_;
  const Binary& binary_;
  std::string_view name_;
  FindingGroups& groups_;
};

}  // namespace

void add_load_findings(Arena& arena, const Inspection& inspection, const Binary& binary,
                       FindingGroups& groups) {
  LoadRules(arena, inspection, binary, groups).apply();
}

}  // namespace cudaprobe
