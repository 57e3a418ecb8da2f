#include "lib/worker/answer_check.h"

#include <algorithm>

namespace cudaprobe {
namespace {

constexpr int32_t kMaxGpus = 4096;

bool is_valid_copy(const NvrtcCopy& copy) {
  const ToolkitSource source = copy.library.source;
  return source >= ToolkitSource::kExplicit && source <= ToolkitSource::kUsualFolder;
}

bool is_valid_check(const Check& check) {
  return !name_of(check.outcome).empty() && (!check.passed() || check.error == ErrorKind::kNone) &&
         (check.library == Library::kNone || !name_of(check.library).empty()) &&
         std::ranges::all_of(check.nvrtc, is_valid_copy);
}

}  // namespace

bool is_valid_answer(const Step& step, const Answer& answer) {
  const Check& check = answer.check;
  const int32_t count = answer.device_count.value_or(0);
  return check.stage == step.stage && check.route == step.route && check.device == step.device &&
         count >= 0 && count <= kMaxGpus && is_valid_check(check);
}

}  // namespace cudaprobe
