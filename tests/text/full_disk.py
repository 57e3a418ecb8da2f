#!/usr/bin/env python3
"""On a file system that is really full, an earlier file stays whole and no other is left."""

import contextlib
import errno
import os
import subprocess
import sys
from pathlib import Path

from sweep import SCRATCH, Machine, finish, skip
from writing import EARLIER, expect_folder_kept, file_options

if len(sys.argv) == 2:
    # Runs again with a tmpfs that no other process sees.
    private = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    mounted = [
        *private,
        "sh",
        "-c",
        'mount -t tmpfs -o size=128k none "$0" && exec "$@"',
        str(SCRATCH),
    ]
    if subprocess.run([*mounted, "true"], check=False).returncode != 0:
        skip("this machine allows no private mounts")
    sys.exit(subprocess.run([*mounted, sys.executable, *sys.argv, SCRATCH], check=False).returncode)

disk = Path(sys.argv[2])
(disk / "report").write_bytes(EARLIER)
with contextlib.suppress(OSError):
    (disk / "filler").write_bytes(bytes(1 << 20))
machine = Machine()
for way in file_options(machine):
    expect_folder_kept(machine, way, disk, errno.ENOSPC, {})
finish()
