#!/usr/bin/env python3
"""No variable leads a setuid or setgid host, or its workers, to the invoking user's code."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from sweep import BUILD, SCRATCH, Env, Machine, counts, expect, finish, install, skip_part

NOBODY = 65534
CALLS = ["query", "doctor", "jit-rootless"]
PASSED_ON = {"CUDA_VISIBLE_DEVICES": "0", "CUDA_MODULE_LOADING": "EAGER"}
WITHHELD = ["CUDA_LOG_FILE", "CUDA_CACHE_PATH", "CUDA_MPS_PIPE_DIRECTORY", "CUDA_UNDOCUMENTED"]
WITHHELD += ["CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "NVTX_INJECTION64_PATH", "GCONV_PATH"]

os.umask(0o022)
machine = Machine()
del machine.env["FAKE_MACHINE"], machine.env["CUDAPROBE_CUPTI"]
(machine.libraries / "libnvidia-ml.so.1").unlink()
shutil.rmtree(machine.toolkit)
theirs = machine.work  # which is also the current directory


def lay_tripwires() -> dict[str, str]:
    """The user's files, each of which leaves a trace when it is run, and the ways to them."""
    tripwire = BUILD / "tests/text/tripwire.so"
    packages = "lib/python3.11/site-packages"
    for prefix in (theirs, theirs / ".local"):
        for folder in ("lib", f"{packages}/nvidia/cu13/lib"):
            for name in ("libnvrtc.so.13", "libcupti.so.13"):
                install(tripwire, prefix / folder / name)
    library = install(tripwire, theirs / "libcuda.so.1")
    (theirs / "bin").mkdir()
    for name in ("nvcc", "python3", "worker"):
        (theirs / "bin" / name).write_text('#!/bin/sh\n: >"$0.loaded"\n')
        (theirs / "bin" / name).chmod(0o755)
    toolkits = ["CUDAPROBE_NVRTC", "CUDAPROBE_CUPTI", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"]
    ways = dict.fromkeys([*toolkits, "VIRTUAL_ENV", "HOME"], theirs)
    ways |= dict.fromkeys(["LD_PRELOAD", "LD_AUDIT", "CUDA_INJECTION64_PATH"], library)
    ways |= {"CUDAPROBE_WORKER": theirs / "bin/worker", "PATH": theirs / "bin"}
    ways |= {"PYTHONPATH": theirs / packages, "LD_LIBRARY_PATH": Path(".")}
    return {name: str(path) for name, path in ways.items()}


def tripped() -> list[Path]:
    traces = list(theirs.rglob("*.loaded"))
    for trace in traces:
        trace.unlink()
    return traces


def privileged_hosts() -> Iterator[str]:
    """Makes the machine's copy of the host one of each kind that this user can."""
    groups = [NOBODY] if os.geteuid() == 0 else [g for g in os.getgroups() if g != os.getegid()]
    if not groups:
        skip_part("setgid needs root or a second group")
    if os.geteuid() != 0:
        skip_part("setuid needs root")
    try:
        for group in groups[:1]:
            os.chown(machine.program, -1, group)
            machine.program.chmod(0o2710)
            yield "setgid"
        if os.geteuid() == 0:
            for path in (SCRATCH, *SCRATCH.rglob("*")):
                os.chown(path, NOBODY, 0, follow_symlinks=False)
            machine.program.chmod(0o4700)
            yield "setuid"
    except OSError as error:  # as in a container that maps one user alone
        skip_part(f"cannot change the owner: {error}")


def sweep(first: list[str], ways: Env) -> None:
    inherited = machine.folder / "inherited"
    inherited.unlink(missing_ok=True)
    everything = ways | PASSED_ON | dict.fromkeys(WITHHELD, str(theirs / "withheld"))
    for env in [*({name: value} for name, value in ways.items()), everything]:
        counts["privileged runs"] += 1
        records = machine.call("A", first + CALLS, env)
        expect(not tripped(), first, list(env), "led to the user's code")
        for call, form, content in records:
            expect(form != "error" or call == "jit-rootless", first, list(env), call, content)
            expect(os.fsencode(theirs) not in content, first, list(env), call, "looked there")
            if (call, form) == ("doctor", "text"):
                expect(content.startswith(b"GPU usable"), first, list(env), content)
                warns = b"env.not-examined" in content
                expect(warns == ("CUDA_INJECTION64_PATH" in env), first, list(env), content)
    allowed = {"CUDA_DEVICE_MAX_CONNECTIONS=1", "CUDA_CACHE_DISABLE=1"}  # the library sets these
    allowed |= {f"{name}={value}" for name, value in PASSED_ON.items()}
    found = set(inherited.read_text().splitlines())
    expect(found == allowed, first, "the workers inherited", sorted(found - allowed))


ways = lay_tripwires()
for name, value in ways.items():
    machine.run([machine.program, machine.root, "A", *CALLS], {name: value})
    counts["ways to a library or a program"] += 1
    expect(tripped(), name, "leads nowhere even without privileges, so it proves nothing")

for kind in privileged_hosts():
    if machine.call("", ["self"])[0][2].endswith(b" 0"):
        skip_part(f"{kind} has no effect here, as under nosuid or NoNewPrivs")
        continue
    sweep([], ways)
    sweep(["adopt"], ways)
finish()
