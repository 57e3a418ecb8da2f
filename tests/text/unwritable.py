#!/usr/bin/env python3
"""A full device, a closed pipe or a size limit is an error with its cause, and loses nothing."""

import errno
import os
import resource
import shutil
from dataclasses import replace
from functools import partial

from sweep import CLI, WORKER, Command, Machine, Words, commands, expect, finish, listed_commands
from writing import EARLIER, expect_folder_kept, expect_refusal, file_options

machine = Machine()
# The embedded worker is itself a file, which a size limit would refuse first.
INSTALLED_WORKER = {"CUDAPROBE_WORKER": str(WORKER)}
limit_size = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (10, 10))


def closed_pipe() -> int:
    reader, writer = os.pipe()
    os.close(reader)
    return writer


def with_late_limit(command: Command) -> Command:
    """The profiler's library is a file too, so here the program puts the limit on the profiler."""
    script = f'{shutil.which("prlimit")} --pid $PPID --fsize=10 && exec "$@"'
    return replace(command, operands=["/bin/sh", "-c", script, "sh", *command.operands])


def sweep_standard_output() -> None:
    plain: list[Words] = [
        ["--help"],
        ["--version"],
        *([name, "--help"] for name in listed_commands()),
    ]
    image: Words = ["jit", "--root", machine.root, "--arch", "80", "--output", "-", machine.source]
    others = [Command(str(words[0]), "text", CLI, [*words]) for words in (*plain, image)]
    pipe = closed_pipe()
    for command in [*commands(machine), *others]:
        env = INSTALLED_WORKER | (command.env or {})
        run = partial(machine.run, command.words(), env)
        name, what = command.name, command.options
        with open("/dev/full", "wb") as full:
            expect_refusal(name, run(stdout=full), errno.ENOSPC, what)
        expect_refusal(name, run(stdout=pipe), errno.EPIPE, what)
        expect_refusal(name, run(preexec_fn=partial(os.close, 1)), errno.EBADF, what)
        with open(machine.work / "redirected", "wb") as file:
            expect_refusal(name, run(stdout=file, preexec_fn=limit_size), errno.EFBIG, what)
        # With nowhere to say so, the status must still tell.
        expect(run(stdout=pipe, stderr=pipe).returncode in (1, 2, 125), what, "with no stderr")


def sweep_files() -> None:
    folder = machine.work / "reports"
    folder.mkdir()
    (folder / "report").write_bytes(EARLIER)
    for command, option in file_options(machine):
        ran = machine.run(command.words(option, "/dev/full"), command.env)
        expect_refusal(command.name, ran, errno.ENOSPC, command, option)
        if command.name == "profile":
            expect_folder_kept(machine, (with_late_limit(command), option), folder, errno.EFBIG, {})
        way = (command, option)
        expect_folder_kept(
            machine, way, folder, errno.EFBIG, INSTALLED_WORKER, preexec_fn=limit_size
        )

        longest = machine.work / ("n" * 255)
        longest.write_bytes(b"")
        ran = machine.run(command.words(option, longest), command.env)
        expect(longest.read_bytes(), command, option, "cannot write the longest name", ran.stderr)


def sweep_profiles_on_stderr() -> None:
    for command in commands(machine):
        if command.name != "profile":
            continue
        with open("/dev/full", "wb") as full:
            for stream in (full, closed_pipe()):
                ran = machine.run(command.words("--log-file", "%2"), command.env, stderr=stream)
                expect(ran.returncode == 125, command, "lost its report", ran.returncode)


sweep_standard_output()
sweep_files()
sweep_profiles_on_stderr()
expect(machine.run([CLI, "absent"], stderr=closed_pipe()).returncode == 2, "bad usage")
finish()
