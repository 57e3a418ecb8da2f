#!/usr/bin/env python3
"""check.py PLANTED OUTCOMES: a skipped case reaches Meson and CI's counts as a skip."""

import json
import os
import subprocess
import sys

PLANTED, OUTCOMES = sys.argv[1:]
MESON_RESULTS = {0: "OK", 77: "SKIP"}


def expect(cases: str, status: int, counted: list[str], required: bool = False) -> None:
    env = {**os.environ, "REQUIRED": "1"} if required else None
    ran = subprocess.run(
        [PLANTED, f"-tc={cases}"], env=env, capture_output=True, text=True, check=False
    )
    log = {"name": "t", "result": MESON_RESULTS.get(ran.returncode, "FAIL"), "stdout": ran.stdout}
    lines = subprocess.check_output(
        [sys.executable, OUTCOMES, "/dev/stdin"], input=json.dumps(log), text=True
    ).splitlines()
    if (ran.returncode, lines) != (status, counted):
        sys.exit(f"{cases}: status {ran.returncode} and {lines}, not {status} and {counted}")


expect("passes", 0, ["passed t"])
expect("skips", 77, ["skipped t: skips: no tool"])
expect("passes,child", 77, ["skipped t: child: no mounts", "passed t: the other cases"])
expect("skips,optional", 77, ["skipped t: skips: no tool", "skipped t: optional: one GPU"])
expect("fails,skips", 1, ["failed t"])
expect("absent", 77, ["skipped t"])

expect("passes", 0, ["passed t"], required=True)
expect("optional", 77, ["skipped t: optional: one GPU"], required=True)
for case in ("skips", "child", "absent"):
    expect(case, 1, ["failed t"], required=True)
