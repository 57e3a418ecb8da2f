"""What the tests of compare share. Each is run as `TEST CLI MACHINES`."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

CLI = str(Path(sys.argv[1]).resolve())
MACHINES = Path(sys.argv[2]).resolve()
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("CUDA")}


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def cli(self, *words: str, given: str = "", **variables: str) -> Any:
        return subprocess.run(
            [CLI, *words],
            cwd=self.folder,
            env=ENVIRONMENT | variables,
            input=given,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    def probe(self, machine: str, *words: str, changes: str = "", **variables: str) -> Any:
        """What a probe, by default the doctor, saves on a fixture with lines added."""
        fixture = self.folder / "machine"
        fixture.mkdir(exist_ok=True)
        included = os.path.relpath(MACHINES / machine, fixture)
        (fixture / "machine.txt").write_text(f"include = {included}\n{changes}\n")
        options = ["--root", str(MACHINES / machine / "root"), "--save", "probe.json"]
        probe = words or ("doctor",)
        result = self.cli(*probe, *options, given="", FAKE_MACHINE=str(fixture), **variables)
        self.assertIn(result.returncode, (0, 1, 3), result.stderr)
        return json.loads((self.folder / "probe.json").read_bytes())

    def write(self, *files: Any) -> list[str]:
        names = [f"n{index}" for index in range(len(files))]
        for name, file in zip(names, files, strict=True):
            (self.folder / name).write_text(json.dumps(file))
        return names

    def text(self, *files: Any) -> str:
        return str(self.cli("compare", *self.write(*files)).stdout)

    def compare(self, *files: Any) -> Any:
        result = self.cli("compare", "--json", *self.write(*files))
        self.assertEqual(result.stderr, "")
        comparison = json.loads(result.stdout)
        self.assertEqual(result.returncode, 1 if comparison["differences"] else 0)
        return comparison

    def differences(self, *files: Any, kind: str = "") -> dict[str, list[str]]:
        """The values of each field that differs."""
        return {
            each["field"]: [group["value"] for group in each["groups"]]
            for each in self.compare(*files)["differences"]
            if kind in ("", each["kind"])
        }

    def dependence(self, *files: Any) -> dict[str, str]:
        differences = self.compare(*files)["differences"]
        return {each["field"]: each["finding"] for each in differences if each["finding"]}


def copy_of(file: Any, *replacements: tuple[str, str]) -> Any:
    text = json.dumps(file)
    for old, new in replacements:
        assert old in text, old
        text = text.replace(old, new)
    return json.loads(text)


def main() -> None:
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
