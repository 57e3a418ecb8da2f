#include "capi/boundary.h"
#include "capi/report.h"
#include "lib/saved/read.h"

using namespace cudaprobe;

cudaprobe_status cudaprobe_replay(const char* text, size_t size, cudaprobe_report** report,
                                  cudaprobe_error* error) {
  return hand_over(report, error, [&]() -> Result<cudaprobe_report*> {
    if (size > 0) TRY(require(text, "text"));
    TRY_LET(handle, make_owned<cudaprobe_report>());
    TRY_LET(saved, read_saved(handle->arena, {text, size}));
    TRY(publish(saved.request, saved.observation, rules_for(saved.request.kind), *handle));
    return handle.release();
  });
}
