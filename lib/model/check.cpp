#include "lib/model/check.h"

#include <algorithm>

namespace cudaprobe {

bool Check::was_killed() const {
  using enum Signal;
  constexpr Signal kFaultSignals[] = {kSegmentation, kBus, kIllegal, kArithmetic, kAbort, kTrap};
  return signal != kNone && std::ranges::count(kFaultSignals, signal) == 0;
}

std::optional<double> Check::measurement(std::string_view name) const {
  const Measurement* found =
      measurements.find([name](const Measurement& each) { return each.name == name; });
  if (found == nullptr) return std::nullopt;
  return found->value;
}

void Check::record(Arena& arena, const Status& result) {
  if (result) {
    outcome = Outcome::kPassed;
    return;
  }
  const Error& failure = result.error();
  error = static_cast<ErrorKind>(failure.status);
  outcome = error == ErrorKind::kUnsupported ? Outcome::kSkipped : Outcome::kFailed;
  detail = arena.copy(failure.message);
  library = static_cast<Library>(failure.library);
  code = library == Library::kNone ? 0 : failure.code;
  system_error = errno_numbered(library == Library::kNone ? failure.code : 0);
}

Error Check::to_error() const {
  Error result = make_error(static_cast<cudaprobe_status>(error), {detail});
  result.library = static_cast<cudaprobe_library>(library);
  result.code = library == Library::kNone ? static_cast<int32_t>(system_error) : code;
  return result;
}

std::string_view check_label(Arena& arena, const Check& check) {
  if (check.route == Route::kNone) return name_of(check.stage);
  return arena.concat({name_of(check.stage), " (", name_of(check.route), ")"});
}

}  // namespace cudaprobe
