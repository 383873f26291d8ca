import sys

from tests.mounts import with_own_mounts

UNDER_A_LIMIT = """
mount -t tmpfs none /sys/fs/cgroup && echo "50000 100000" > /sys/fs/cgroup/cpu.max &&
"$0" -c "from quillprint.runtime.cores import core_count; print(core_count())"
"""


def test_a_containers_cpu_limit_sizes_the_pools():
    assert with_own_mounts(UNDER_A_LIMIT, sys.executable).stdout == b"1\n"
