#include <cstdlib>

#include "capi/boundary.h"
#include "capi/probe.h"
#include "lib/base/owned.h"

using namespace cudaprobe;

const char* cudaprobe_version() {
  return CUDAPROBE_VERSION;
}

void cudaprobe_text_free(char* text) {
  free(text);
}

cudaprobe_status cudaprobe_cancel_create(cudaprobe_cancel** cancel, cudaprobe_error* error) {
  return hand_over(cancel, error, []() -> Result<cudaprobe_cancel*> {
    TRY_LET(token, make_owned<cudaprobe_cancel>());
    return token.release();
  });
}

void cudaprobe_cancel_request(cudaprobe_cancel* cancel) {
  if (cancel != nullptr) cancel->token.request();
}

void cudaprobe_cancel_free(cudaprobe_cancel* cancel) {
  destroy(cancel);
}
