// For tests that go below the C interface.
#pragma once

#include "lib/diagnosis/diagnose.h"
#include "lib/host/program/own_process.h"
#include "lib/host/system_files.h"

namespace test {

// The machine under `root`, as this process sees it now.
inline cudaprobe::Host own_host(cudaprobe::Arena& arena, std::string_view root = "") {
  cudaprobe::ProcessView& view = arena.make_array<cudaprobe::ProcessView>(1)[0];
  view = own_process_view(arena);
  return {{arena, root}, view};
}

inline cudaprobe::Conclusion judged(cudaprobe::Arena& arena, const cudaprobe::Request& request,
                                    const cudaprobe::Observation& observation) {
  return diagnose(arena, request, observation, rules_for(request.kind));
}

}  // namespace test
