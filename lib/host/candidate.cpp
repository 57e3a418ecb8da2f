#include "lib/host/candidate.h"

#include <cerrno>

namespace cudaprobe {
namespace {

std::string_view defect_of(Arena& arena, const FileRange& bytes) {
  const Result<ElfFile> elf = ElfFile::read(arena, bytes);
  if (!elf) return arena.copy(elf.error().message);
  return elf->header().e_type == ET_DYN ? "" : "not a shared object";
}

}  // namespace

Examined examine(Arena& arena, ElfTarget target, Candidate candidate) {
  const char* path = candidate.file.path.data();
  struct stat status {};
  if (stat(path, &status) != 0) {
    candidate.passed_over = errno == EACCES ? PassedOver::kUnreadable : PassedOver::kMissing;
    return {candidate, errno == ELOOP};
  }
  candidate.id = file_id(status);
  if (!S_ISREG(status.st_mode)) {
    candidate.defect = "not a regular file";
  } else if (const auto file = open_regular_file(arena, candidate.file.path); !file) {
    // Running out of descriptors says nothing about the file.
    if (file.error().code == EACCES) candidate.passed_over = PassedOver::kUnreadable;
  } else if (const auto found = read_elf_target(file->bytes); found && *found != target) {
    candidate.passed_over = PassedOver::kOtherArchitecture;
  } else {
    candidate.defect = defect_of(arena, file->bytes);
  }
  return {candidate};
}

std::string_view name_of(PassedOver reason) {
  switch (reason) {
    case PassedOver::kNo: return "";
    case PassedOver::kOtherArchitecture: return "built for another processor";
    case PassedOver::kUnreadable: return "not readable by this user";
    case PassedOver::kMissing: return "leads to no file";
    case PassedOver::kNotTried: return "never tried by the loader";
  }
  return "";
}

const Candidate* chosen_candidate(const List<Candidate>& candidates) {
  return candidates.find([](const Candidate& each) { return each.passed_over == PassedOver::kNo; });
}

}  // namespace cudaprobe
