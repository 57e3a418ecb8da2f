#!/usr/bin/env python3
"""damage_test.py BUILD: a file that was changed gives the clean result, or names the cause."""

import json
import unittest
from collections.abc import Iterator
from typing import Any

from simulation import CANNOT_RUN, CORPUS, replay, report_of, saved_again, simulated

INCOMPLETE = "probe.incomplete-file"
# Without the facts that explained a failed check, these say no more than that it failed.
FROM_CHECKS = {
    "compute.route-failed",
    "compute.wrong-result",
    "device.none-visible",
    "driver.init-failed",
    "library.missing",
}


def fields_in(value: Any, path: str = "") -> Iterator[tuple[str, dict[str, Any], str]]:
    if isinstance(value, list):
        for item in value:
            yield from fields_in(item, path)
    elif isinstance(value, dict) and not path.endswith(".attributes"):
        for key in list(value):
            yield f"{path}.{key}", value, key
            yield from fields_in(value[key], f"{path}.{key}")


def ids_in(report: Any) -> set[str]:
    return {each["id"] for each in report["findings"] if each["severity"] != "info"}


class SavedAgain(unittest.TestCase):
    def test_as_editors_and_programs_write_it(self) -> None:
        for file in map(simulated, ["odd-bytes", "health", "inspect"]):
            data = json.loads(file)
            for name, variant in {
                "byte-order mark": b"\xef\xbb\xbf" + file,
                "CRLF": file.replace(b"\n", b"\r\n"),
                "no last newline": file.rstrip(),
                "blank lines": b"\n\n" + file + b"\n \n",
                "no-break spaces": file.replace(b"\n  ", b"\n\xc2\xa0\xc2\xa0"),
                "escaped slashes": file.replace(b"/", b"\\/"),
                "tabs": json.dumps(data, indent="\t", ensure_ascii=False).encode(),
                "one line, sorted": json.dumps(
                    data, sort_keys=True, separators=(",", ":")
                ).encode(),
            }.items():
                with self.subTest(name):
                    self.assertEqual(saved_again(variant), saved_again(file))

    def test_escapes_as_python_writes_them(self) -> None:
        file = json.loads(simulated("healthy"))
        name = file["observation"]["devices"][0]["name"] = "é€\U0001f642\x7f\t"
        self.assertEqual(report_of(file)["devices"][0]["name"], name)


class Refused(unittest.TestCase):
    def assert_refused(self, file: bytes, cause: str) -> None:
        output = replay(file)
        self.assertEqual((output.returncode, output.stdout), (CANNOT_RUN, b""))
        self.assertIn(cause, output.stderr.decode())

    def test_other_files(self) -> None:
        file = simulated("healthy")
        for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
            self.assert_refused(file.decode().encode(encoding), "UTF-16")
        self.assert_refused(b"", "it is empty")
        self.assert_refused(b"{}", "not a file that --save wrote")
        self.assert_refused(replay(file).stdout, "not a file that --save wrote")
        self.assert_refused(replay(file, "--json").stdout, "it is a report, as --json writes")
        self.assert_refused(file + file, "other text follows")
        self.assert_refused(file[: len(file) // 2], "cut short")

    def test_a_later_version_whatever_it_holds(self) -> None:
        later = {"added": 1, "format": "cudaprobe-observation", "version": 99}
        self.assert_refused(json.dumps(later).encode(), "format version 99")

    def test_damage(self) -> None:
        file = simulated("healthy")
        for old, new, cause in [
            (b'"version": 1', b'"version": "1"', "does not state its version"),
            (b'"doctor"', b'"nurse"', 'request.kind cannot be "nurse"'),
            (b'"doctor"', "“doctor”".encode(), "line 5: "),
            (b'"kind"', b'"kinds"', 'request has a field "kinds"'),
            (b'"depth"', b'"kind"', "request has kind twice"),
            (b'"tries_fixes": true', b'"tries_fixes": 1', "tries_fixes is neither true nor false"),
            (b"NVIDIA H100", b"NVIDIA\nH100", "broken by a line end"),
            (b"NVIDIA H100", b"NVIDIA\xe9H100", "not in UTF-8"),
            (b"NVIDIA H100", b"NVIDIA\\udce9", "bad escape"),
            (b'"node1"', b'{"hex": "f"}', "pairs of hexadecimal digits"),
            (b'"ordinal": 0', b'"ordinal": 2147483648', "ordinal is not a whole number from"),
            (b'"device": 0', b'"device": 1', "a GPU that it does not list"),
            (b'"device": 0', b'"device": null', "names no GPU"),
            (b'"major": 9,', b'"major": 2147483647,', "major is 2147483647"),
            (b'"elements"', b'"a 1\\nup"', "no measurement can be named"),
            (b'"wrong_elements"', b'"elements"', "has elements twice"),
            (
                b'"variables": []',
                b'"variables": [{"name": "A;b", "value": "", "faulty_paths": []}]',
                '"A;b", a variable that',
            ),
        ]:
            with self.subTest(cause):
                self.assertIn(old, file)
                self.assert_refused(file.replace(old, new), cause)


class Incomplete(unittest.TestCase):
    def check_without(self, path: str, file: Any, whole: Any) -> bool:
        """Returns whether the file was read."""
        output = replay(json.dumps(file).encode(), "--json")
        if output.returncode == CANNOT_RUN:
            causes = f"it lacks {path[1:]}|its format is not|state its version|is not a text"
            self.assertRegex(output.stderr.decode(), causes)
            return False
        report = json.loads(output.stdout)
        self.assertNotEqual(output.returncode, 0)
        self.assertLessEqual(ids_in(report) - ids_in(whole), {INCOMPLETE} | FROM_CHECKS)
        self.assertTrue(report["verdict"] != "unusable" or whole["verdict"] == "unusable")
        evidence = [each["evidence"] for each in report["findings"] if each["id"] == INCOMPLETE]
        self.assertEqual(evidence, [[f"it lacks {path[1:]}"]])
        return True

    def test_no_lost_field_accuses_or_gives_a_pass(self) -> None:
        refused: set[str] = set()
        for source in sorted(CORPUS.glob("simulated-*.json")):
            file = json.loads(source.read_bytes())
            whole, tried = report_of(file), set()
            for path, holder, key in fields_in(file):
                if path in tried or path in refused:
                    continue
                tried.add(path)
                value = holder.pop(key)
                with self.subTest(source.name, path=path):
                    if not self.check_without(path, file, whole):
                        refused.add(path)
                holder[key] = value
        self.assertIn(".observation.checks.outcome", refused)
        self.assertNotIn(".observation.machine.module.loaded", refused)

    def test_it_is_not_saved_as_a_whole_one(self) -> None:
        file = json.loads(simulated("healthy"))
        del file["observation"]["machine"]["module"]["loaded"]
        output = replay(json.dumps(file).encode(), "--save", "-", "--output", "/dev/null")
        self.assertEqual(output.stdout, b"")
        self.assertIn(b"is incomplete", output.stderr)


if __name__ == "__main__":
    unittest.main()
