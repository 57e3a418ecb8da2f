// Tells a worker's answer from one that a driver has scribbled on.
#pragma once

#include "lib/model/step.h"

namespace cudaprobe {

// Whether it answers this step, and holds only values that later code can count to and index by.
bool is_valid_answer(const Step& step, const Answer& answer);

}  // namespace cudaprobe
