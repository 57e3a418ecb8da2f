#!/usr/bin/env python3
"""Each fix that is a command, pasted into sh and bash, sets its value exactly and does no more."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from sweep import (
    CLI,
    HOSTILE,
    MARK,
    SCRATCH,
    Env,
    Machine,
    counts,
    expect,
    expect_valid,
    finish,
    install,
    known_variables,
)

SHELLS = [str(shutil.which(name)) for name in ("sh", "bash")]
PRINT_ENVIRONMENT = f"exec {shutil.which('env')} -0"

# The only program that a pasted command can find.
STAND_INS = SCRATCH / "bin"
STAND_INS.mkdir()
(STAND_INS / "mark").write_text("#!/bin/sh\n: >marked\n")
(STAND_INS / "mark").chmod(0o755)


def paste(shell: str, command: str, env: Env) -> Env:
    """The environment afterwards."""
    folder = Path(tempfile.mkdtemp(dir=SCRATCH))
    ran = subprocess.run(
        [shell, "-c", f"{command}\n{PRINT_ENVIRONMENT}"],
        env=env | {"PATH": str(STAND_INS)},
        cwd=folder,
        capture_output=True,
        stdin=subprocess.DEVNULL,
        check=False,
    )
    complaints = [line for line in ran.stderr.splitlines() if line.startswith(os.fsencode(shell))]
    expect(not complaints and not os.listdir(folder), shell, command, complaints, "had an effect")
    entries = (os.fsdecode(entry).partition("=") for entry in ran.stdout.split(b"\0")[:-1])
    return {name: value for name, _, value in entries if name not in ("PWD", "OLDPWD", "_")}


def expect_fixes(machine: Machine, words: list[str | Path], env: Env, wanted: Env) -> None:
    """The fixes that are commands, pasted in turn, make `wanted`. Elsewhere they may only unset."""
    line = [CLI, *words, "--root", machine.root]
    report = expect_valid("json", machine.run([*line, "--json"], env).stdout, words)
    fixes = [finding["fix"] or "" for finding in report["findings"]]
    shown = re.findall(r"^    fix  (.*)", machine.run(line, env).stdout.decode(), re.MULTILINE)
    commands = [fix for fix in fixes if fix.startswith(("export ", "unset "))]
    expect(commands and set(commands) <= set(shown), words, env, "the text differs", fixes, shown)
    for fix in fixes:
        expect(fix in commands or MARK not in fix, "advice quotes a value", fix)
    for shell in SHELLS:
        counts["commands pasted"] += len(commands)
        before, after = paste(shell, ":", env), paste(shell, "\n".join(commands), env)
        kept = {name: value for name, value in before.items() if name in after}
        expect(after == kept | wanted, shell, commands, after, wanted)


def link_against_cudart(machine: Machine, folder: Path) -> Path:
    compiler = os.environ.get("CC", "cc").split()
    runtime, program = machine.work / "libcudart.so.12", machine.work / "needs.so"
    build = [*compiler, "-shared", "-xc", "/dev/null", "-xnone", "-Wl,--no-as-needed", "-o"]
    subprocess.run([*build, runtime, "-Wl,-soname,libcudart.so.12"], check=True)
    subprocess.run([*build, program, runtime], check=True)
    install(runtime, folder / runtime.name)
    return program


for text in [*HOSTILE.values(), "-n\t" + MARK]:
    machine = Machine(text)
    other = f"/absent/{text}"
    broken = machine.home / "broken"
    broken.mkdir()
    (broken / "libcuda.so.1").touch()

    # An entry is dropped from a list, and the others must stay.
    for kept in (other, text):
        env = {"LD_LIBRARY_PATH": f"{kept}:{broken}:{kept}"}
        expect_fixes(machine, ["doctor"], env, {"LD_LIBRARY_PATH": f"{kept}:{kept}"})

    # Every variable at once is invalid, and one whose name is hostile is set.
    env = {name: text for name in known_variables() if not name.startswith("LD_")}
    expect_fixes(machine, ["environment"], env | {"CUDA_" + text.replace("=", ""): "1"}, {})

    # A library is installed where the loader does not look.
    folder = machine.home / "toolkit" / text
    program = link_against_cudart(machine, folder)
    (folder.parent / "lib64").symlink_to(folder)
    for rest in ("", other):
        env = {"CUDA_HOME": str(folder.parent), "LD_LIBRARY_PATH": rest}
        wanted = {"LD_LIBRARY_PATH": f"{folder}:{rest}" if rest else str(folder)}
        expect_fixes(machine, ["inspect", "--arch", "90", program], env, wanted)

    # So is the driver.
    hidden = machine.root / "usr/local/nvidia/lib64"
    hidden.mkdir(parents=True)
    (machine.libraries / "libcuda.so.1").rename(hidden / "libcuda.so.1")
    expect_fixes(machine, ["doctor"], {}, {"LD_LIBRARY_PATH": str(hidden)})

# No command can put this folder on the path, and one that tried would add the current directory.
machine = Machine()
program = link_against_cudart(machine, machine.home / "a:./lib64")
(machine.home / "toolkit").symlink_to("a:.")
said = machine.run(
    [CLI, "inspect", "--arch", "90", "--root", machine.root, program],
    {"CUDA_HOME": str(machine.home / "toolkit")},
).stdout
expect(b"fix  Move it" in said, said)
finish()
