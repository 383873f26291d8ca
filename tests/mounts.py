import shutil
import subprocess

import pytest


def with_own_mounts(script, *arguments):
    """Runs a shell script whose mounts nobody else sees."""
    apart = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*apart, "mount", "-t", "tmpfs", "none", "/mnt"]).returncode:
        pytest.skip("needs Linux's unshare, to mount a file system of its own")
    return subprocess.run([*apart, "sh", "-c", script, *arguments], capture_output=True)
