// What the entry points of all probes share.
#pragma once

#include <atomic>

#include "cudaprobe.h"
#include "lib/base/callback.h"
#include "lib/probe/probe.h"

struct cudaprobe_cancel {
  mutable cudaprobe::CancelToken token;
};

namespace cudaprobe {

// NULL gives the defaults. The default timeout leaves room for `planned` work besides.
Result<ProbeSettings> read_settings(Arena& arena, const cudaprobe_options* given,
                                    Duration planned = {});

// Checks the common options, lets `conduct` fill the report, and hands it to the caller.
cudaprobe_status run_probe(const cudaprobe_options* options, ProbeKind kind,
                           cudaprobe_report** report, cudaprobe_error* error,
                           Callback<Status(Probe&)> conduct, Duration planned = {});

// Refuses bits that name no route.
Status check_routes(cudaprobe_route routes);

}  // namespace cudaprobe
