"""What the tests of saved files share: a simulated machine, and a way to run replay."""

import atexit
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
CORPUS = SOURCE / "tests/corpus"
BUILD = Path(sys.argv.pop(1)).resolve()
FAKES = BUILD / "tests/fakes"
CLI = BUILD / "tools/cli/cudaprobe"
SCRATCH = Path(tempfile.mkdtemp(prefix="cudaprobe-saved-")).resolve()
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)
os.umask(0o022)  # trials shun folders that a group can write

DRIVER = "580.178.04"
H100_UUID = "GPU-5a1c0e2b-7d44-4f06-9b3e-0123456789ab"
CANNOT_RUN = 2

Env = dict[str, str]
Output = subprocess.CompletedProcess[bytes]


def run(*words: str | Path, env: Env | None = None, **options: Any) -> Output:
    return subprocess.run([CLI, *words], env=env or {}, capture_output=True, check=False, **options)


def replay(file: bytes, *words: str | Path) -> Output:
    """With no variable at all."""
    return run("replay", "-", *words, input=file)


def report_of(file: bytes | dict[str, Any]) -> Any:
    output = replay(file if isinstance(file, bytes) else json.dumps(file).encode(), "--json")
    assert output.stdout, output.stderr
    return json.loads(output.stdout)


def saved_again(file: bytes, *words: str) -> bytes:
    output = replay(file, "--save", "-", "--output", os.devnull, *words)
    assert output.stdout, output.stderr
    return output.stdout


def simulated(name: str) -> bytes:
    return (CORPUS / f"simulated-{name}.json").read_bytes()


def fatbin(*images: str) -> bytes:
    """Of images such as sm_90 and compute_80, from CUDA 12.4."""
    body = b""
    for image in images:
        kind, minor, major = (1, 4, 8) if image.startswith("compute_") else (2, 7, 1)
        number = int(image.partition("_")[2])
        body += struct.pack("<H2xIQ8xHHI8xQ144x", kind, 64, 128, minor, major, number, 0x11)
    return struct.pack("<IIQ", 0xBA55ED50, 0x100001, len(body)) + body


class Machine:
    """A fixture with its driver installed. Paths are as the machine sees them."""

    def __init__(self, fixture: str = "h100", *lines: str, host: str = "node1") -> None:
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.root = self.folder / "root"
        shutil.copytree(BUILD / "tests/machines" / fixture / "root", self.root, symlinks=True)
        include = f"include = {SOURCE / 'tests/machines' / fixture}"
        (self.folder / "machine.txt").write_text("\n".join([include, *lines, ""]))
        self.write("/proc/sys/kernel/hostname", os.fsencode(host) + b"\n")
        self.env = {"FAKE_MACHINE": str(self.folder), "USER": "user", "HOME": "/home/user"}
        if fixture != "no-gpu":
            self.add_libcuda("/usr/lib")
            (self.root / "usr/lib/libcuda.so").symlink_to("libcuda.so.1")
            self.copy(FAKES / "current/libnvidia-ml.so.1", "/usr/lib/libnvidia-ml.so.1")

    def path(self, inside: str) -> str:
        return f"{self.root}{inside}"

    def write(self, inside: str, content: bytes) -> str:
        path = Path(self.path(inside))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return str(path)

    def copy(self, source: Path, inside: str) -> str:
        return self.write(inside, source.read_bytes())

    def add_libcuda(self, folder: str, version: str = DRIVER, source: Path | None = None) -> str:
        self.copy(source or FAKES / "current/libcuda.so.1", f"{folder}/libcuda.so.{version}")
        os.symlink(f"libcuda.so.{version}", self.path(f"{folder}/libcuda.so.1"))
        return self.path(folder)

    def add_stub(self, folder: str) -> str:
        self.copy(BUILD / "tests/doctor/stub.so", f"{folder}/libcuda.so.1")
        return self.path(folder)

    def probe(self, *words: str, **env: str) -> tuple[Output, bytes]:
        """What the command gave, and the file that it saved."""
        file = self.folder / "saved.json"
        file.unlink(missing_ok=True)
        output = run(*words, "--root", self.root, "--save", file, env=self.env | env, cwd=self.root)
        assert file.exists(), output.stderr
        return output, file.read_bytes()
