"""The memory and the cores that this process may use, under `ulimit` and a container's cgroups, v2 or v1."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_SHARE_OF_AVAILABLE = 0.8
_INTERPRETER_BYTES = 240 << 20  # Python, NumPy, and Numba while it compiles


def working_bytes(limit: int) -> int:
    """What is left of a process's limit for tables. A very small limit still leaves a quarter."""
    return max(limit - _INTERPRETER_BYTES, limit // 4)


def default_limit() -> int:
    import psutil

    return int(_SHARE_OF_AVAILABLE * min(psutil.virtual_memory().available, memory_room(), *_ulimit_room()))


def _ulimit_room() -> list[int]:
    if sys.platform == "win32":
        return []
    import resource

    import psutil

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    used = psutil.Process().memory_info().vms
    return [max(limit - used, limit // 8) for limit in limits if limit != resource.RLIM_INFINITY]


# Each file of a limit, with the line of memory.stat that counts against it. Past `memory.high`, the
# system slows a process to a crawl.
_MEMORY_LIMITS = {"memory.max": "anon", "memory.high": "anon", "memory.limit_in_bytes": "total_rss"}
_NO_LIMIT = 1 << 62


def memory_room(root: Path = Path("/")) -> int:
    """The bytes that are left under the tightest limit."""
    room = sys.maxsize
    for file in _memory_limits(root):
        with suppress(OSError, ValueError):  # it may be "max"
            if (limit := int(file.read_text())) < _NO_LIMIT:
                room = min(room, max(limit - _used(file.parent, _MEMORY_LIMITS[file.name]), 0))
    return room


@cache
def _memory_limits(root: Path) -> list[Path]:
    files = (folder / name for folder in _control_groups("memory", root) for name in _MEMORY_LIMITS)
    return list(filter(os.path.exists, files))


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, core_quota())


def core_quota(root: Path = Path("/")) -> int:
    """The cores that the tightest quota pays for, rounded up."""
    cores = sys.maxsize
    for folder in _control_groups("cpu", root):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                if quota > 0:
                    cores = min(cores, -(-quota // period))
    return cores


def _control_groups(controller: str, root: Path) -> Iterator[Path]:
    """The folder of each group that holds this process, and of those above it."""
    with suppress(OSError):
        for entry in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = entry.split(":", 2)
            if controllers == "" or controller in controllers.split(","):
                # In version 2 all controllers share one tree, and the entry names none.
                mount = root / "sys/fs/cgroup" / (controller if controllers else "")
                group = Path(path.lstrip("/"))
                yield from (mount / level for level in (group, *group.parents))


def _used(folder: Path, key: str) -> int:
    """Leaves out the file cache, which the system gives back on demand."""
    with suppress(OSError, KeyError):
        return int(dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))[key])
    return 0
