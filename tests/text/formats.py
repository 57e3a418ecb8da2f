"""Strict readers, which share nothing with the writers. Each raises ValueError at a fault."""

import csv
import json
import re
import unicodedata
from collections.abc import Callable
from typing import Any

REORDERING = {"LRE", "RLE", "PDF", "LRO", "RLO", "LRI", "RLI", "FSI", "PDI"}
DIRECTION_MARKS = "\u200e\u200f\u061c"
LABEL = r'[a-z_]+="(?:[^"\\]|\\[\\"n])*"'
SAMPLE = re.compile(rf"([a-z0-9_]+\{{{LABEL}(?:,{LABEL})*\}}) (-?[0-9.]+(?:e[-+][0-9]+)?)")


def read_text(data: bytes, allowed: str = "\n") -> str:
    text = data.decode("utf-8")
    for character in set(text) - set(allowed):
        if (
            unicodedata.category(character) in ("Cc", "Zl", "Zp")
            or unicodedata.bidirectional(character) in REORDERING
            or character in DIRECTION_MARKS
        ):
            raise ValueError(f"a raw U+{ord(character):04X}")
    if re.search("^FORGED", text, re.MULTILINE):
        raise ValueError("a value began a line of its own")
    return text


def read_color(data: bytes) -> str:
    return read_text(re.sub(rb"\x1b\[(1;3[1236]|0)m", b"", data))


def read_error(data: bytes) -> str:
    if not 0 < len(data) < 500:
        raise ValueError(f"a message of {len(data)} bytes")
    return read_text(data, allowed="")


def read_json(data: bytes) -> Any:
    def refuse(word: str) -> None:
        raise ValueError(f"{word} is no JSON")

    return json.loads(read_text(data), parse_constant=refuse)


def read_prometheus(data: bytes) -> dict[str, float]:
    samples: dict[str, float] = {}
    for line in read_text(data).removesuffix("\n").split("\n"):
        if line.startswith(("# HELP ", "# TYPE ")):
            continue
        sample = SAMPLE.fullmatch(line)
        if not sample or sample[1] in samples:
            raise ValueError(f"a malformed or repeated sample: {line}")
        samples[sample[1]] = float(sample[2])
    return samples


def read_csv(data: bytes) -> list[list[str]]:
    """As a spreadsheet takes the whole file, with nvprof's lines of "==" around the tables."""
    lines = read_text(data).split("\n")
    try:
        rows = list(csv.reader(lines, strict=True))
    except csv.Error as error:
        raise ValueError(error) from error
    if len(rows) != len(lines):
        raise ValueError("a quote swallowed a line")
    width = None
    for line, row in zip(lines, rows, strict=True):
        is_remark = re.match("==[0-9]+== |======== ", line) is not None
        for cell in row[is_remark:]:
            if cell.lstrip().startswith(("=", "+", "-", "@")):
                raise ValueError(f"a formula: {cell}")
        if is_remark or not row:
            width = None
        elif len(row) != (width := width or len(row)):
            raise ValueError(f"a row of {len(row)} cells under {width} headings")
    return rows


READERS: dict[str, Callable[[bytes], Any]] = {
    "text": read_text,
    "color": read_color,
    "error": read_error,
    "json": read_json,
    "prometheus": read_prometheus,
    "csv": read_csv,
}
