#!/usr/bin/env python3
"""Checks who includes whom: `layers.py lib` or `layers.py cli`."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]

# The folders of lib/, lowest first. One may use itself and the rows above its own.
LAYERS = [
    ["base"],
    ["os"],
    ["model"],
    ["elf"],
    ["host"],
    ["nvidia"],
    ["gpu"],
    ["jit", "profile"],
    ["checks"],
    ["diagnosis"],
    ["worker"],
    ["probe"],
    ["report"],
]

# Starting a program under the profiler is no part of the C interface.
LAUNCHER = "tools/cli/profile"

INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"([^"]+)"|<([^>]+)>)', re.MULTILINE)


def includes(folder: str) -> Iterator[tuple[str, str]]:
    """Each source under the folder, with each of the project's files that it includes."""
    sources = [p for p in (TOP / folder).rglob("*") if p.suffix in (".c", ".cpp", ".h", ".inc")]
    if not sources:
        sys.exit(f"{folder} has no sources")
    for source in sorted(sources):
        for quoted, bracketed in INCLUDE.findall(source.read_text(encoding="utf-8")):
            name = quoted or bracketed
            if name != "cudaprobe.h" and (quoted or (TOP / name).is_file()):
                yield source.relative_to(TOP).as_posix(), name


def within(name: str, folders: list[str]) -> bool:
    return ".." not in name and any(name.startswith(folder + "/") for folder in folders)


def lib_faults() -> Iterator[str]:
    usable: dict[str, list[str]] = {}
    lower = ["kernels"]
    for row in LAYERS:
        usable |= {layer: [*lower, f"lib/{layer}"] for layer in row}
        lower += [f"lib/{layer}" for layer in row]
    for source, name in includes("lib"):
        layer = source.split("/")[1]
        if layer not in usable:
            yield f"{source} is in no known layer"
        elif not within(name, usable[layer]):
            yield f"{source} includes {name}, which is not in its layer or a lower one"


def cli_faults() -> Iterator[str]:
    for source, name in includes("tools/cli"):
        if not source.startswith(LAUNCHER) and not within(name, ["tools/cli"]):
            yield f"{source} includes {name}, which an embedder does not have"


if __name__ == "__main__":
    faults = {"lib": lib_faults, "cli": cli_faults}[sys.argv[1]]()
    sys.exit("\n".join(faults) or 0)
