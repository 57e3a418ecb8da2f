#!/usr/bin/env python3
"""names.py CUDAPROBE MACHINES: every released name still exists, and every name is recorded.

UPDATE_GOLDEN=1 records new names, and never forgets one.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TOP = HERE.parents[1]
RECORD = HERE / "names.txt"


def read(path: str) -> str:
    return (TOP / path).read_text(encoding="utf-8")


def output_of(*command: str, **variables: str) -> str:
    # The user's own CUDA variables would change the reports.
    environment = {"LD_LIBRARY_PATH": os.environ["LD_LIBRARY_PATH"], **variables}
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True).stdout


def header_names() -> Iterator[str]:
    """abidiff sees no constants, and overlooks a changed field of a struct that has also grown."""
    header = re.sub(r"/\*.*?\*/", "", read("include/cudaprobe.h"), flags=re.DOTALL)
    for name, value in re.findall(r"(CUDAPROBE_\w+) = (-?\d+)", header):
        yield f"constant {name} {value}"
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.DOTALL):
        for place, field in enumerate(body.split(";")[:-1]):
            yield f"field {name} {place:02} {' '.join(field.split())}"


def command_line_names(cli: str) -> Iterator[str]:
    overview = output_of(cli, "--help")
    for variable in re.findall(r"^  (CUDAPROBE_\w+)", overview, re.MULTILINE):
        yield f"variable {variable}"
    for command in re.findall(r"^  ([a-z][a-z-]*)  ", overview, re.MULTILINE):
        yield f"command {command}"
        options = re.findall(
            r"^  (-[\w-]+(?:, -[\w-]+)?)(?: (\S+))?",
            output_of(cli, command, "--help"),
            re.MULTILINE,
        )
        for names, value in options:
            choices = value.removesuffix(",...").split("|") if "|" in value else [value and "VALUE"]
            for name in names.split(", "):
                yield from (f"option {command} {name} {choice}".strip() for choice in choices)


def json_names(path: str, node: Any, definitions: Any) -> Iterator[str]:
    if "$ref" in node:
        node = definitions[node["$ref"].removeprefix("#/$defs/")]
    kinds = node.get("type", [])
    yield f"json {path} {kinds if isinstance(kinds, str) else '|'.join(kinds)}".strip()
    for value in node.get("enum", node.get("examples", [node["const"]] if "const" in node else [])):
        yield f"json {path} = {json.dumps(value)}"
    for key, child in node.get("properties", {}).items():
        yield from json_names(f"{path}.{key}", child, definitions)
    if "items" in node:
        yield from json_names(f"{path}[]", node["items"], definitions)


def report_names(cli: str, machines: str) -> Iterator[str]:
    for finding in re.findall(
        r"^\| `([a-z]+\.[a-z0-9-]+)`", read("docs/findings.md"), re.MULTILINE
    ):
        yield f"finding {finding}"
    stages = read("lib/model/check.h").partition("ENUM_NAMES(Stage,")[2].partition(")")[0]
    for check in re.findall(r'"(.+?)"', stages):
        if check != "library-load":  # only a trial takes this step, and no report shows it
            yield f"check {check}"
    small = f"{machines}/small-pair"
    for probe in [["health"], ["vector-add"], ["doctor", "--expect-gpus", "9"]]:
        command = [cli, *probe, "--root", f"{small}/root"]
        for check in json.loads(output_of(*command, "--json", FAKE_MACHINE=small))["checks"]:
            yield from (f"measurement {name}" for name in check["measurements"])
        metrics = output_of(*command, "--format", "prometheus", FAKE_MACHINE=small)
        for metric, labels in re.findall(r"^(\w+)\{(.*)\}", metrics, re.MULTILINE):
            yield from (f"metric {metric} {label}" for label in re.findall(r'(\w+)="', labels))


def main(cli: str, machines: str) -> None:
    current = {*header_names(), *command_line_names(cli), *report_names(cli, machines)}
    for file in (TOP / "docs").glob("*.schema.json"):
        schema = json.loads(file.read_bytes())
        current.update(json_names(file.name.split(".")[0], schema, schema.get("$defs")))
    released = set(RECORD.read_text(encoding="utf-8").splitlines())
    if lost := sorted(released - current):
        sys.exit("\n".join(["These were released, and are gone or changed:", *lost]))
    if os.environ.get("UPDATE_GOLDEN"):
        RECORD.write_text("".join(f"{name}\n" for name in sorted(current)), encoding="utf-8")
    elif new := sorted(current - released):
        sys.exit("\n".join(["These will stay for good; record them with UPDATE_GOLDEN=1:", *new]))


if __name__ == "__main__":
    main(*sys.argv[1:])
