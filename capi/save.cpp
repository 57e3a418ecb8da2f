#include "capi/boundary.h"
#include "capi/report.h"
#include "lib/saved/write.h"

using namespace cudaprobe;

cudaprobe_status cudaprobe_report_save(const cudaprobe_report* report,
                                       const cudaprobe_save_options* options, char** text,
                                       cudaprobe_error* error) {
  return hand_over(text, error, [&]() -> Result<char*> {
    TRY(require(report, "report"));
    TRY_LET(wanted, read_options(options, "cudaprobe_save_options"));
    TRY_LET(anonymous, read_flag(wanted.anonymous, "anonymous"));
    Text out;
    TRY(write_saved({report->conclusion.request, report->observation}, anonymous, out));
    return out.release();
  });
}
