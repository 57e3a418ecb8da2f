#!/usr/bin/env python3
"""The value of a variable that is not one of CUDA's appears in no output, whatever goes wrong."""

import shutil

from sweep import Env, Machine, commands, counts, expect, finish

SECRET = "hunter2"
NAMES = [
    *("AWS_SECRET_ACCESS_KEY", "HF_TOKEN", "PASSWORD"),
    # The doctor names these, and tries without them.
    *("CUDA_API_KEY", "NVIDIA_API_KEY", "NV_TOKEN", "CUDA_VISIBLE_DEVICE", "CUDAPROBE_TOKEN"),
    # It asks only whether these are set.
    *("KUBERNETES_SERVICE_HOST", "SLURM_JOB_ID", "SLURM_JWT", "APPTAINER_CONTAINER"),
]
TROUBLES: list[Env] = [
    {},
    {"FAKE_FAULT": "cuInit=999"},
    {"FAKE_FAULT": "cuInit=999,set=CUDA_API_KEY"},
    {"FAKE_FAULT": "cuInit=crash"},
    {"FAKE_FAULT": "kernel=wrong"},
    {"CUDA_VISIBLE_DEVICES": ""},
    {"CUDAPROBE_WORKER": str(shutil.which("false"))},
]

machine = Machine()
timeline = machine.work / "timeline"
secrets = {name: f"{SECRET}-{name}" for name in NAMES}
everything = b""
for trouble in TROUBLES:
    for command in commands(machine):
        timeline.write_bytes(b"")
        more = ["--timeline", str(timeline)] if command.name == "profile" else []
        ran = machine.run(command.words(*more), secrets | trouble | (command.env or {}))
        said = ran.stdout + ran.stderr + timeline.read_bytes()
        counts["outputs searched"] += 1
        expect(said and SECRET.encode() not in said, command, trouble, said)
        everything += said
expect(b"unset CUDA_API_KEY" in everything, "no trial came near a secret")
expect(b"CUDA_VISIBLE_DEVICE is set" in everything, "no rule came near a secret")
finish()
