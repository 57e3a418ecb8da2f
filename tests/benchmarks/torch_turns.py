"""torch_turns.py CLI: what a small PyTorch operation costs under each profiler, as JSON.

A machine's speed drifts by more than the profilers differ, and so does one process from the next.
So all the processes stay alive and take short turns on one core, and the two that are compared
run three times each.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

ROUNDS = 50
WARM_UP = 200
STEPS = 2500


def take_turns(profiler: str) -> None:
    """Prints a step's time for each line of stdin."""
    import torch  # type: ignore[import-not-found]

    data = torch.ones(64, 256, device="cuda")
    own = torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA])
    if profiler == "torch":
        own.start()
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {cores[len(cores) // 2]})  # this thread alone
    for _ in sys.stdin:
        for _step in range(WARM_UP):
            data.add_(1)
        start = time.perf_counter_ns()
        for _step in range(STEPS):
            data.add_(1)
        torch.cuda.synchronize()
        print((time.perf_counter_ns() - start) / STEPS, flush=True)
    if profiler == "torch":
        os._exit(0)  # its summary would take a minute


def turn(process: "subprocess.Popen[bytes]") -> float:
    assert process.stdin and process.stdout
    process.stdin.write(b"\n")
    process.stdin.flush()
    return float(process.stdout.readline())


def main(cli: str, folder: str) -> None:
    ours = [cli, "profile", "--json", "--log-file", f"{folder}/%p"]
    tools = {
        "bare": [],
        "torch": [],
        "default": ours,
        "all": [*ours, "--profile-api-trace", "all"],
        "none": [*ours, "--profile-api-trace", "none"],
    }
    names = ["bare", "all", "none"] + ["torch", "default"] * 3
    commands = [[*tools[name], sys.executable, __file__, "--turns", name] for name in names]
    pipe = subprocess.PIPE
    processes = [subprocess.Popen(command, stdin=pipe, stdout=pipe) for command in commands]
    rounds = [[turn(process) for process in processes] for _ in range(1 + ROUNDS)][1:]
    for process in processes:
        process.communicate()
        assert process.returncode == 0
    for report in os.listdir(folder):
        with open(f"{folder}/{report}", encoding="utf-8") as file:
            rows = json.load(file)["processes"][0]["rows"]
        kernels = max(row["calls"] for row in rows if row["kind"] == "kernel")
        assert kernels == (1 + ROUNDS) * (WARM_UP + STEPS), f"{kernels} kernels were recorded"
    times: dict[str, list[float]] = {name: [] for name in tools}
    for each_round in rounds:
        for name, step_ns in zip(names, each_round, strict=True):
            times[name].append(step_ns)
    print(json.dumps({name: statistics.median(each) for name, each in times.items()}))


if sys.argv[1] == "--turns":
    take_turns(sys.argv[2])
else:
    with tempfile.TemporaryDirectory() as reports:
        main(sys.argv[1], reports)
