#include "lib/host/libraries/candidate.h"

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
  const Result<FileStatus> status = file_status(arena, candidate.file.path);
  if (!status) {
    const int code = status.error().code;
    candidate.passed_over = code == EACCES ? PassedOver::kUnreadable : PassedOver::kMissing;
    return {candidate, code == ELOOP};
  }
  candidate.id = status->id;
  if (!status->is_regular()) {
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

const Candidate* chosen_candidate(const List<Candidate>& candidates) {
  return candidates.find([](const Candidate& each) { return each.passed_over == PassedOver::kNo; });
}

}  // namespace cudaprobe
