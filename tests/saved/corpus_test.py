#!/usr/bin/env python3
"""corpus_test.py BUILD: each NAME.json of tests/corpus replays to the text in NAME.txt."""

import json
import os
import subprocess
import unittest
from typing import Any

from simulation import CANNOT_RUN, CLI, CORPUS, SOURCE, saved_again


def fill(value: Any, sample: Any) -> None:
    """Makes each field of the sample that `value` lacks null: not observed."""
    if isinstance(value, list):
        for item in value:
            fill(item, sample[0])
    elif isinstance(value, dict) and isinstance(sample, dict):
        for key in sample.keys() - {"attributes"}:
            fill(value.setdefault(key, None), sample[key])


def add_new_fields(file: bytes) -> bytes:
    data = json.loads(file)
    fill(data, json.loads((SOURCE / f"tests/saved/format/{data['version']}.json").read_bytes()))
    return file if data == json.loads(file) else saved_again(json.dumps(data).encode())


class Corpus(unittest.TestCase):
    maxDiff = None

    def test_each_case(self) -> None:
        files = sorted(CORPUS.glob("*.json"))
        self.assertTrue(files)
        for file in files:
            with self.subTest(file.name):
                if os.environ.get("UPDATE_FORMAT"):
                    file.write_bytes(add_new_fields(file.read_bytes()))
                # A query's text starts with the name of the program.
                output = subprocess.run(
                    ["cudaprobe", "replay", file],
                    executable=CLI,
                    env={},
                    capture_output=True,
                    check=False,
                )
                self.assertNotEqual(output.returncode, CANNOT_RUN, output.stderr)
                expected = file.with_suffix(".txt")
                if os.environ.get("UPDATE_GOLDEN"):
                    expected.write_bytes(output.stdout)
                self.assertTrue(expected.exists(), "UPDATE_GOLDEN=1 writes the expected text")
                self.assertEqual(output.stdout.decode(), expected.read_text(encoding="utf-8"))

    def test_no_text_has_lost_its_file(self) -> None:
        self.assertEqual(
            [each.name for each in CORPUS.glob("*.txt") if not each.with_suffix(".json").exists()],
            [],
        )


if __name__ == "__main__":
    unittest.main()
