// The rules run no trial. They look outcomes up, and the first that is missing is the one to run.
#pragma once

#include <optional>

#include "lib/model/trial.h"

namespace cudaprobe {

class TrialLog {
 public:
  explicit TrialLog(const List<TrialOutcome>& outcomes) : outcomes_(outcomes) {}

  // Null if it was not tried, or showed nothing.
  const TrialOutcome* find(const TrialEffect& effect) {
    const TrialOutcome* found =
        outcomes_.find([&](const TrialOutcome& each) { return each.effect == effect; });
    if (found == nullptr && !wanted_) wanted_ = effect;
    return found != nullptr && found->is_conclusive() ? found : nullptr;
  }

  const std::optional<TrialEffect>& wanted() const { return wanted_; }

 private:
  const List<TrialOutcome>& outcomes_;
  std::optional<TrialEffect> wanted_;
};

}  // namespace cudaprobe
