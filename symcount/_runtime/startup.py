"""How long a method's kernels take to load or compile. A forecast needs that before Numba is loaded."""

import os
import sys
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

PYTHON_BYTES = 20 << 20
NUMBA_BYTES = 150 << 20

_NUMBA_SECONDS = 0.7  # to import it, and make it ready
_CACHED_SECONDS = 0.05

CACHE_PREFIX = "kernels-"
CACHE_SUFFIX = ".code"
_PACKAGE = Path(__file__).parents[1]
_IMPORTED_AT = time.time()


class Kernels(NamedTuple):
    """Where a method's kernels are, and how long they take to compile."""

    package: str  # the name of the method's package
    file: str  # any file in its folder
    compile_seconds: float

    def seconds_to_start(self) -> float:
        if os.environ.get("NUMBA_DISABLE_JIT", "").strip("0"):
            return float("inf")
        if f"{self.package}.counts" in sys.modules:
            return 0.0
        numba = 0 if "symcount._runtime.kernels" in sys.modules else _NUMBA_SECONDS
        return numba + (_CACHED_SECONDS if self._cached() else self.compile_seconds)

    def _cached(self) -> bool:
        """Looks where Numba does: in the folder that the user named, beside the code, in the user's cache."""
        folders = [part.parent.absolute() for part in Path(self.file).parent.rglob("__init__.py")]
        if named := os.environ.get("NUMBA_CACHE_DIR"):
            places = [Path(named, _name_elsewhere(folder)) for folder in folders]
        else:
            own = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
            places = [folder / "__pycache__" for folder in folders]
            places += [Path(own, "numba", _name_elsewhere(folder)) for folder in folders]
        files = "*.py{}{}*{}".format(*sys.version_info[:2], CACHE_SUFFIX)
        return any(any((place / cache_name()).glob(files)) for place in places)


def _name_elsewhere(folder: Path) -> str:
    """As Numba names the cache of a folder's code, when it is not in that folder."""
    import hashlib

    return f"{folder.name}_{hashlib.sha1(os.fsencode(folder), usedforsecurity=False).hexdigest()}"


@cache
def cache_name() -> str:
    """The folder for machine code. A kernel can call or read anything, so all the source is in its name."""
    import hashlib

    digest = hashlib.sha256()
    for path in _source_files():
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            digest.update(b"%s\0%s\0" % (os.fsencode(path.removeprefix(str(_PACKAGE))), file.read()))
    return CACHE_PREFIX + digest.hexdigest()[:24]


def source_was_edited() -> bool:
    """Whether a file has changed since symcount was imported. If none has, `cache_name` fits the running
    code.
    """
    try:
        cache_name()
        changes = [at for file in map(os.stat, _source_files()) for at in (file.st_ctime, file.st_mtime)]
    except OSError:
        return True
    now = time.time()  # A time in the future comes from another machine's clock, and is no edit.
    return any(_IMPORTED_AT < change <= now for change in changes)


def _source_files() -> list[str]:
    """As text, since making a Path for each takes longer than reading them."""
    files = []
    for folder, inner, names in os.walk(_PACKAGE):
        inner[:] = set(inner) - {"__pycache__"}
        files += [folder + os.sep + name for name in names if name.endswith(".py") and name[0] != "."]
    return sorted(files)
