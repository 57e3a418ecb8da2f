#include "lib/jit/passed_over.h"

#include <atomic>
#include <tuple>

namespace cudaprobe {
namespace {

// Written once, so it needs no lock, which a fork could leave held.
struct Slot {
  std::atomic<bool> is_written = false;
  struct stat file = {};
  NvrtcAbilities abilities;
};

constinit std::array<Slot, 16> slots;
constinit std::atomic<size_t> slots_taken = 0;

auto identity(const struct stat& file) {
  return std::tuple(file.st_dev, file.st_ino, file.st_size, file.st_ctim.tv_sec,
                    file.st_ctim.tv_nsec);
}

}  // namespace

void remember_passed_over(const struct stat& file, const NvrtcAbilities& abilities) {
  if (recall_passed_over(file)) return;
  const size_t index = slots_taken++;
  if (index >= slots.size()) return;
  slots[index].file = file;
  slots[index].abilities = abilities;
  slots[index].is_written = true;
}

std::optional<NvrtcAbilities> recall_passed_over(const struct stat& file) {
  for (const Slot& slot : slots) {
    if (slot.is_written && identity(slot.file) == identity(file)) return slot.abilities;
  }
  return std::nullopt;
}

}  // namespace cudaprobe
