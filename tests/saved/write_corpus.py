#!/usr/bin/env python3
"""write_corpus.py BUILD: saves the simulated cases of tests/corpus anew, from the fake driver."""

import os

from scenarios import all_scenarios
from simulation import CORPUS, SCRATCH, SOURCE

NAMES = [
    "bad-memory",
    "bisection",
    "compat",
    "environment",
    "full",
    "hang",
    "health",
    "healthy",
    "hot",
    "inspect",
    "list",
    "mismatch",
    "needs",
    "no-gpu",
    "odd-bytes",
    "query",
    "stub",
    "uvm-missing",
    "wrong-result",
]

for scenario in all_scenarios():
    if scenario.name in NAMES:
        _, file = scenario.machine.probe(*scenario.words, **scenario.env)
        # Paths become those that the simulated machine sees.
        root = os.fsencode(scenario.machine.root)
        file = file.replace(root, b"").replace(root.hex().encode(), b"")
        assert not any(os.fsencode(own) in file for own in (SCRATCH, SOURCE)), scenario.name
        (CORPUS / f"simulated-{scenario.name}.json").write_bytes(file)
