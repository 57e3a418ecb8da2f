#pragma once

#include "lib/base/json.h"
#include "lib/model/machine/machine.h"

namespace cudaprobe {

// One object, with what a reader of a bug report would ask about first.
void write_machine(const Machine& machine, Json& json);

}  // namespace cudaprobe
