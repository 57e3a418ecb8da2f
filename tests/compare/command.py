#!/usr/bin/env python3
"""The command line of compare, and files that are damaged or hostile."""

import json
import os
import random
from collections.abc import Iterator
from typing import Any

from saved import Case, copy_of, main


def places(tree: Any) -> Iterator[tuple[Any, Any]]:
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], (dict, list)) and key != "attributes":
            yield from places(tree[key])


class Command(Case):
    def setUp(self) -> None:
        super().setUp()
        self.good = self.probe("small-pair")
        self.bad = self.probe("small-pair", FAKE_FAULT="kernel=wrong,gpu=1")
        self.write(self.good, self.bad)

    def refused(self, *words: str) -> str:
        result = self.cli("compare", *words)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        return str(result.stderr)

    def test_statuses(self) -> None:
        self.assertEqual(self.cli("compare", "n1", "n1").returncode, 0)
        self.assertEqual(self.cli("compare", "n0", "n1").returncode, 1)
        self.assertEqual(self.cli("compare", "n0", "-", given=json.dumps(self.good)).returncode, 0)
        self.assertIn("two or more files", self.refused("n0"))
        self.assertIn("more than once", self.refused("-", "-"))
        self.assertIn("prometheus", self.refused("n0", "n1", "--format", "prometheus"))

    def test_every_damaged_file_is_named(self) -> None:
        (self.folder / "cut").write_text('{"format": "cudaprobe-observation", ')
        complaints = self.refused("n0", "cut", "n1", "absent").splitlines()
        self.assertEqual(len(complaints), 2)
        self.assertRegex(complaints[0], "cut: it is cut short")
        self.assertRegex(complaints[1], "absent.*No such file")

    def test_output(self) -> None:
        result = self.cli("compare", "n0", "n1", "--format", "json", "--output", "answer")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertEqual(json.loads((self.folder / "answer").read_bytes())["kind"], "compare")
        (self.folder / "link").symlink_to("n1")
        for name in ["n0", "./n1", "link"]:
            self.assertIn("would be lost", self.refused("n0", "n1", "--output", name))
        self.assertEqual(json.loads((self.folder / "n1").read_bytes()), self.bad)
        self.assertIn("absent", self.refused("n0", "n0", "--output", "absent/answer"))

    def test_a_strangers_text_stays_text(self) -> None:
        hostile = "\x1b]0;x\x07\nNo differences\u202e"
        escaped = json.dumps(hostile)[1:-1]
        other = copy_of(self.bad, ("NVIDIA H100", escaped), ("/dev/nvidia1", escaped))
        for count in [1, 2]:
            names = self.write(*[self.good] * count, other)
            (self.folder / names[-1]).rename(self.folder / hostile)
            text = self.cli("compare", *names[:-1], hostile).stdout
            self.assertGreater(text.count("\\x1b]0;x"), 2)
            self.assertNotRegex(text, "[\x1b\x07\u202e]|\nNo differences")
            answer = json.loads(self.cli("compare", "--json", *names[:-1], hostile).stdout)
            self.assertEqual(answer["reports"][-1]["label"], hostile)

    def test_files_changed_at_random(self) -> None:
        """Whatever replays can be compared, is like itself, and differs alike from either side."""
        chance = random.Random(os.environ.get("FUZZ_SEED", "1"))
        sources = [self.good, self.bad, self.probe("small-pair", "health", changes="celsius = 95")]
        sources.append(self.probe("mig", CUDA_VISIBLE_DEVICES="MIG-f", CUDA_HOME="/none"))
        compared = 0
        for _ in range(int(os.environ.get("FUZZ_ROUNDS", "60"))):
            changed = copy_of(chance.choice(sources))
            for tree, key in chance.sample(list(places(changed["observation"])), 12):
                value = tree[key] if isinstance(tree, dict) or key < len(tree) else None
                if isinstance(value, bool):
                    tree[key] = not value
                elif isinstance(value, int):
                    tree[key] = chance.choice([0, 1, value])
                elif isinstance(value, list) and value:
                    value[:] = chance.choices(value, k=len(value) + chance.randint(-1, 1))
            if self.cli("replay", self.write(changed)[0]).returncode == 2:
                continue
            compared += 1
            other = chance.choice(sources)
            self.assertEqual(self.differences(changed, changed), {})
            self.assertEqual(
                bool(self.differences(changed, other)), bool(self.differences(other, changed))
            )
            self.assertTrue(self.compare(changed, *sources)["differences"])
        self.assertGreater(compared, 10)


if __name__ == "__main__":
    main()
