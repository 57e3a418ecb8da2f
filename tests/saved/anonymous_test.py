#!/usr/bin/env python3
"""anonymous_test.py BUILD: --anonymous takes the names out, and leaves the diagnosis as it was."""

import json
import os
import re
import unittest
from typing import Any

from scenarios import all_scenarios
from simulation import H100_UUID, SOURCE, Machine, report_of, saved_again, simulated

# User, host and home; and what must be gone besides the home.
ACCOUNTS = [
    ("zqjuser", "gpu01.cluster.example", "/home/zqjuser", ["zqjuser", "gpu01", "cluster"]),
    ("nvidia", "nvidia-desktop", "/home/nvidia", ["nvidia-desktop"]),
    ("ubuntu", "ip-10-1-2-3", "/home/ubuntu/", ["ubuntu", "10-1-2-3"]),
    ("root", "h100", "/root", ["/h100"]),
    ("ab", "gpu-5", "/Users/ab", ["/ab/", "/gpu-5/"]),
    ("so", "cuda", "/nfs/people/zqjfolder", ["zqjfolder", "people"]),
    ("compat", "compute.zqjsite.example", "/srv/a b", ["zqjsite"]),
    (os.fsdecode(b"zqj\xe9"), "stubs", os.fsdecode(b"/home/zqj\xe9"), ["zqj"]),
]


def diagnosis(file: bytes) -> Any:
    report = report_of(file)
    findings = [
        (each["id"], each["severity"], each["trial"], [edit["name"] for edit in each["edits"]])
        for each in report["findings"]
    ]
    verdicts = [each["verdict"] for each in report["devices"]]
    return report["verdict"], report["cause"], report["exit_status"], verdicts, findings


def texts_in(file: bytes) -> str:
    """All the values, with the hexadecimal ones decoded."""

    def values(pairs: list[tuple[str, Any]]) -> str:
        if pairs and pairs[0][0] == "hex":
            return os.fsdecode(bytes.fromhex(pairs[0][1]))
        return "\n".join(str(value) for _, value in pairs)

    return str(json.loads(file, object_pairs_hook=values))


class Anonymous(unittest.TestCase):
    def check(self, file: bytes, *names: str) -> bytes:
        anonymous = saved_again(file, "--anonymous")
        self.assertEqual(diagnosis(anonymous), diagnosis(file))
        before, after = texts_in(file).lower(), texts_in(anonymous).lower()
        uuids = re.findall(r"(?:gpu|mig)-([0-9a-f]{8})-([0-9a-f-]{27})", before)
        for name in [*names, *(part for uuid in uuids for part in uuid)]:
            self.assertTrue(name.lower() in before, f"{name} was never there")
            self.assertFalse(name.lower() in after, f"{name} is left")
        origin = json.loads(anonymous)["observation"]["origin"]
        self.assertEqual(
            [origin[key] for key in ("user_name", "host_name", "home")],
            ["user", "host", "/home/user"],
        )
        return anonymous

    def test_every_scenario(self) -> None:
        for scenario in all_scenarios():
            with self.subTest(scenario.name):
                self.check(scenario.machine.probe(*scenario.words, **scenario.env)[1], "node1")

    def test_a_probe_saves_anonymously_and_reports_in_full(self) -> None:
        output, file = Machine().probe("list", "--anonymous")
        self.assertIn(H100_UUID, output.stdout.decode())
        self.assertNotRegex(file.decode(), "node1|5a1c0e2b")

    def test_awkward_names(self) -> None:
        for user, host, home, names in ACCOUNTS:
            machine = Machine(host=host)
            machine.env |= {"USER": user, "HOME": home}
            folders = [
                machine.add_stub(f"{home}/cuda/stubs"),
                f"{home}/lib",
                "/home/user/lib",
                "/home/zqjother/lib",
                f"/scratch/{user}/{host}/zqjother",
                "/usr/local/nvidia/lib64",
                "/usr/local/cuda/compat",
            ]
            env = {"LD_LIBRARY_PATH": ":".join(folders), "CUDA_VISIBLE_DEVICE": "0"}
            for mask in (H100_UUID, "GPU-ab"):
                with self.subTest(user=user, mask=mask):
                    _, file = machine.probe("doctor", CUDA_VISIBLE_DEVICES=mask, **env)
                    self.assertIn(
                        ("library.stub", "error", "passed", ["LD_LIBRARY_PATH"]),
                        diagnosis(file)[-1],
                    )
                    self.check(
                        file.replace(os.fsencode(machine.root), b""), home, "zqjother", *names
                    )

    def test_uuids_in_any_spelling(self) -> None:
        bare = H100_UUID[4:]
        machine = Machine()
        for mask in [
            H100_UUID.upper(),
            H100_UUID.lower(),
            H100_UUID[:12],
            H100_UUID[:6],
            "GPU-5b",
            bare,
            bare[:8],
            bare.replace("-", ""),
            f"uuid{bare}",
            f"{H100_UUID},{H100_UUID[:8]}",
            f"MIG-{H100_UUID}/1/0",
            "GPU-0a1b2c3d-0000-4000-8000-00000000cafe",
            "0a1b2c3d-0000-4000-8000-00000000cafe",
        ]:
            with self.subTest(mask):
                after = self.check(machine.probe("doctor", CUDA_VISIBLE_DEVICES=mask)[1], bare[:8])
                self.assertNotRegex(after.decode().lower(), "7d44|0a1b2c3d")

    def test_uuids_of_several_gpus_and_instances(self) -> None:
        for fixture, masks in [
            ("eight-gpus", ["GPU-a", "GPU-a3,GPU-a1", "a2000002,a1000001"]),
            ("mig", ["MIG-0", "MIG-01"]),
        ]:
            for mask in masks:
                with self.subTest(mask):
                    self.check(Machine(fixture).probe("doctor", CUDA_VISIBLE_DEVICES=mask)[1])

    def test_uuids_in_details_and_any_number_of_homes(self) -> None:
        file = json.loads(simulated("healthy"))
        homes = ":".join(f"/home/zqj{number}/lib" for number in range(1000))
        file["observation"]["checks"][0]["detail"] = f"({H100_UUID[4:].upper()}) {homes}"
        after = self.check(json.dumps(file).encode(), "zqj")
        self.assertEqual(len(set(re.findall(rb"/home/user\d+/", after))), 1000)

    def test_the_format_has_no_serial_number_to_take_out(self) -> None:
        for fields in (SOURCE / "tests/saved/format").glob("*.txt"):
            self.assertNotRegex(fields.read_text(), "serial|board_id|guid")


if __name__ == "__main__":
    unittest.main()
