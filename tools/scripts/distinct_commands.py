#!/usr/bin/env python3
"""Copies a compile_commands.json from stdin to stdout, less those that compile the same text."""

import json
import shlex
import sys

distinct: dict[tuple[str, ...], object] = {}
for entry in json.load(sys.stdin):
    macros = [word for word in shlex.split(entry["command"]) if word.startswith(("-D", "-U"))]
    distinct.setdefault((entry["file"], *macros), entry)
json.dump(list(distinct.values()), sys.stdout)
