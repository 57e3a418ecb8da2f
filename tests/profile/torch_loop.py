"""A PyTorch training loop to profile: torch_loop.py STEPS [torch-profiler].

Prints JSON with torch.profiler's count of each kernel, if it runs under that.
"""

import collections
import contextlib
import json
import sys

import torch  # type: ignore[import-not-found]


def main() -> None:
    """Warms up, and then runs the loop between cudaProfilerStart and cudaProfilerStop."""
    steps, *flags = sys.argv[1:]
    torch.manual_seed(0)
    data = torch.ones(64, 256, device="cuda")
    weights = torch.ones(256, 256, device="cuda", requires_grad=True)

    def train(count: int) -> None:
        for _ in range(count):
            with torch.cuda.nvtx.range("step"):
                (data @ weights).relu().softmax(1).square().mean().backward()
                with torch.no_grad():
                    weights.sub_(weights.grad, alpha=0.1)
                    weights.grad.zero_()
        torch.cuda.synchronize()

    train(20)
    own = torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA])
    with own if flags else contextlib.nullcontext():
        torch.cuda.profiler.start()
        train(int(steps))
        torch.cuda.profiler.stop()

    events = own.events() if flags else []
    on_gpu = [event.name for event in events if event.device_type.name == "CUDA"]
    kernels = [name for name in on_gpu if not name.startswith(("Memcpy ", "Memset "))]
    print(json.dumps({"kernels": collections.Counter(kernels)}))


main()
