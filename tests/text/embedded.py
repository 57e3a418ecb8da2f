#!/usr/bin/env python3
"""In a C host with a decimal comma, every rendering and every cudaprobe_error is valid."""

import re
import subprocess

from sweep import CLI, HOSTILE, MARK, SCRATCH, Env, Machine, Words, expect, expect_valid, finish

PROBES = ["list", "query", "doctor", "environment", "vector-add", "matrix-multiply", "health"]
# host.c gives each of these the text for one of its arguments.
REFUSED = ["ignore", "inspect", "architectures", "driver", "devices", "root", "worker", "explain"]
REFUSED += ["jit-option", "jit-architecture", "jit-nvrtc", "context", "absent"]


def comma_locale() -> Env:
    (SCRATCH / "charmap").write_text(
        "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\n"
        "CHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n"
    )
    (SCRATCH / "numbers").write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    )
    # It warns of the other categories, and its status says so.
    define = ["localedef", "-c", "-f", "./charmap", "-i", "./numbers", "./comma"]
    subprocess.run(define, cwd=SCRATCH, capture_output=True, check=False)
    return {"LOCPATH": str(SCRATCH), "LC_NUMERIC": "comma"}


def sweep_numbers(locale: Env) -> None:
    machine = Machine()
    expect(machine.call("", ["self"], locale)[0][2].startswith(b"1,5"), "the locale is not in use")
    records = machine.call(str(machine.package), [*PROBES, "inspect", "jit"], locale)
    records += machine.call(machine.name, ["profile"], locale | machine.own_driver())
    for form in ("text", "json", "csv"):
        profile: Words = [CLI, "profile", "--format", form, "--log-file", "%1", "--print-gpu-trace"]
        program: Words = [machine.program, machine.root, machine.name, "launch"]
        ran = machine.run([*profile, *program], locale | machine.own_driver())
        records.append(("cudaprobe profile", form, ran.stdout))
    for call, form, content in records:
        expect(form != "error" and content, call, content)
        expect_valid(form, content, call)
        expect(form == "csv" or not re.search(rb"[0-9],[0-9]", content), call, "a comma", content)


def sweep_texts(locale: Env) -> None:
    for text in HOSTILE.values():
        machine = Machine(text)
        env = locale | {"CUDA_CACHE_MAXSIZE": text}
        records = machine.call(str(machine.package), [*PROBES, "inspect", "jit"], env)
        records += machine.call(text, ["profile"], env | machine.own_driver())
        for call, form, content in records:
            expect(form != "error", text, call, content)
            expect_valid(form, content, text, call)
            is_silent = (call, form) == ("environment", "prometheus")
            expect(is_silent or MARK.encode() in content, text, call, form, "does not show it")


def sweep_errors() -> None:
    """The long texts put each byte of a character, and of an escape, where a message is cut."""
    machine = Machine()
    long = [pad + unit * 300 + pad for unit in "😀\x1b" for pad in ("x", "xx", "xxx", "xxxx")]
    for text in [*HOSTILE.values(), *long]:
        records = machine.call(text, REFUSED, machine.own_driver())
        expect([each[:2] for each in records] == [(call, "error") for call in REFUSED], records)
        for call, form, content in records:
            expect_valid(form, content, text, call)
            if call in ("inspect", "root", "worker"):
                expect(content.endswith((b"directory", b"too long")), "lost its cause", content)


comma = comma_locale()
sweep_numbers(comma)
sweep_texts(comma)
sweep_errors()
finish()
