"""Prints "passed|failed|skipped NAME" for each test in a Meson testlog.json.

A skipped test that says which of its parts were skipped or passed gets a line for each.
"""

import json
import re
import sys

OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}

with open(sys.argv[1], encoding="utf-8") as log:
    for line in log:
        test = json.loads(line)
        outcome = OUTCOMES.get(test["result"], "failed")
        parts = re.findall(r"^(skipped|passed): (.*)", test.get("stdout") or "", re.MULTILINE)
        if outcome == "skipped" and parts:
            for part_outcome, part in parts:
                print(f"{part_outcome} {test['name']}: {part}")
        else:
            print(outcome, test["name"])
