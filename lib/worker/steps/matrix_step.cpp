#include "lib/checks/matrix_multiply.h"
#include "lib/worker/steps/extra_steps.h"

namespace cudaprobe {

Status run_matrix_step(const StepCall& call) {
  const Context& context = *call.context;
  const auto entered = context.enter();
  TRY(entered);
  TRY_LET(multiplier, load_by_route<MatrixMultiplier>(context, call.step));
  const auto multiply = [&](const Matrices& gpu) { return multiplier.enqueue(gpu, nullptr); };
  return check_matrix_multiply(call.arena, context, multiply, call.step.matrix, call.progress,
                               call.answer.check);
}

}  // namespace cudaprobe
