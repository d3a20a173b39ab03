"""A proof as lines of JSON, a header and then the nodes, compressed by xz with a SHA-256 check."""

import json
import re
from array import array
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

from symcount._errors import (
    MAX_SYMMETRIES,
    CheckpointError,
    InvalidArgumentError,
    SymcountError,
    TooLargeError,
    brief,
)
from symcount._notation.game_file import read_game, write_game
from symcount._proofs import ALLOWS
from symcount._rules.start import Move, Start
from symcount._rules.symmetry import Permutation
from symcount._views.json_keys import refusing_repeats

FORMAT = "symcount proof"
VERSION = 1

# The checker has the same limits.
MAX_FILE_BYTES = 1 << 30
MAX_LINE_BYTES = 32 << 20
# A file may unpack to so many bytes, plus so many times its own size.
FREE_TEXT_BYTES = 128 << 20
MAX_EXPANSION = 100

# [our moves, the next node, a symmetry]. The node is left out if the moves end the game, and the symmetry if
# it is the identity.
Step = list[Any]

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_HEADER_KEYS = {"format", "version", "game", "value", "nodes", "strategies", "symmetries"}
_SHORTEST_NODE = len('["replies"]\n')
_NODES_BETWEEN_CHECKS = 256
_BYTES_AT_ONCE = 1 << 24
# xz's level, from 0 to 9. A higher one is slower, and a large file that it packs past MAX_EXPANSION would be
# refused when it is read.
_XZ_PRESET = 1


def number_of(start: Start, move: Move) -> int:
    """A move as a proof writes it: its cell, plus the number of cells if the mover chose to put an O."""
    cell, mark = start.cell_and_mark(move)
    is_second_mark = start.rules.pieces == "either" and mark == "O"
    return cell + start.rules.cells if is_second_mark else cell


class ProofText:
    """A proof in memory. The nodes stay JSON text, which is the smallest form that is quick to read."""

    def __init__(self, start: Start, value: str, check: Callable[["ProofText"], None] | None = None) -> None:
        """`check` is called now and then while nodes are added."""
        ALLOWS.require(start.rules, "a proof")
        self.start = start
        self.value = value
        self.check = check
        self.strategies: dict[str, Step] = {}
        self.symmetries: list[Permutation] = []
        self._numbers: dict[Permutation, int | None] = {tuple(range(start.rules.cells)): None}
        self._text = bytearray()
        self._ends = array("q", [0])

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, node: int) -> list[Any]:
        return list(json.loads(self._text[self._ends[node] : self._ends[node + 1]]))

    @property
    def size(self) -> int:
        return len(self._text) + 8 * len(self._ends)

    def add(self, *parts: Any) -> int:
        self._text += f"{_encode(parts)}\n".encode()
        self._ends.append(len(self._text))
        if self.check and not len(self) % _NODES_BETWEEN_CHECKS:
            self.check(self)
        return len(self) - 1

    def number_for(self, symmetry: Permutation) -> list[int]:
        """What ends a step that needs this symmetry: its number in a list, or nothing for the identity."""
        if symmetry not in self._numbers:
            self._numbers[symmetry] = len(self.symmetries)
            self.symmetries.append(symmetry)
        return [] if (number := self._numbers[symmetry]) is None else [number]

    def write(self, file: BinaryIO) -> None:
        lzma = _lzma()
        header = {"format": FORMAT, "version": VERSION, "game": json.loads(write_game(self.start))}
        header |= {"value": self.value, "nodes": len(self), "strategies": self.strategies}
        with lzma.open(file, "wb", check=lzma.CHECK_SHA256, preset=_XZ_PRESET) as packed:
            packed.write(f"{_encode(header | {'symmetries': self.symmetries})}\n".encode())
            for at in range(0, len(self._text), _BYTES_AT_ONCE):
                packed.write(self._text[at : at + _BYTES_AT_ONCE])


def read_proof(path: str) -> ProofText:
    """It checks the header and the limits. The nodes are parsed only when they are played."""
    lzma = _lzma()
    try:
        text = _unpacked(path)
    except OSError as error:
        raise CheckpointError(f"cannot read the proof {path!r}: {error.strerror}") from error
    except (EOFError, lzma.LZMAError) as error:
        raise _no_proof(path) from error
    header = _take_header(text, path)
    proof = ProofText(_start_of(header["game"], path), header["value"])
    if fault := _fault_in(header, proof.start.rules.cells, text):
        raise _no_proof(path, fault)
    proof.strategies = header["strategies"]
    proof.symmetries = list(map(tuple, header["symmetries"]))
    proof._text = text
    proof._ends.extend(newline.end() for newline in re.finditer(b"\n", text))
    if any(end - begin > MAX_LINE_BYTES for begin, end in pairwise(proof._ends)):
        raise _too_long(path)
    return proof


def _lzma() -> ModuleType:
    """Some builds of Python lack it, and all but a proof's file works without."""
    try:
        import lzma
    except ImportError as error:
        raise CheckpointError(
            "a proof's file needs the lzma module, and this Python was built without it; "
            "use a Python that has it"
        ) from error
    return lzma


def _no_proof(path: str, fault: str | None = None) -> CheckpointError:
    cause = f" ({fault})" if fault else ""
    return CheckpointError(f"{path!r} is cut short, damaged or no proof{cause}; make it again")


def _too_long(path: str) -> CheckpointError:
    return CheckpointError(f"{path!r} has a line of over {MAX_LINE_BYTES:,} bytes, the limit for a proof")


def _unpacked(path: str) -> bytearray:
    lzma = _lzma()
    size = Path(path).stat().st_size
    text = bytearray()
    if size > MAX_FILE_BYTES:
        raise CheckpointError(f"{path!r} is over {MAX_FILE_BYTES:,} bytes, the limit for a proof")
    limit = FREE_TEXT_BYTES + MAX_EXPANSION * size
    with lzma.open(path, format=lzma.FORMAT_XZ) as packed:
        while part := packed.read(_BYTES_AT_ONCE):
            text += part
            if len(text) > limit:
                raise CheckpointError(
                    f"{path!r} unpacks to over {limit:,} bytes, the limit for a proof of its size"
                )
    return text


def _take_header(text: bytearray, path: str) -> dict[str, Any]:
    """Parses the first line and removes it, so that only the nodes are left in the text."""
    end = text.find(b"\n") + 1
    if end > MAX_LINE_BYTES:
        raise _too_long(path)
    try:
        header = json.loads(text[:end], object_pairs_hook=refusing_repeats(ValueError))
    except (ValueError, RecursionError) as error:
        raise _no_proof(path) from error
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise _no_proof(path)
    if type(version := header.get("version")) is int and version > VERSION:
        raise CheckpointError(
            f"{path!r} is a proof of version {brief(version)}, and this symcount reads version {VERSION}; "
            "upgrade symcount to open it"
        )
    if type(version) is not int or version != VERSION or header.keys() != _HEADER_KEYS:
        raise _no_proof(path, "its header is not as symcount writes one")
    del text[:end]
    return header


def _start_of(game: Any, path: str) -> Start:
    """A game file may leave keys out, or spell them in several ways. A proof's game may not."""
    try:
        start = read_game(_encode(game))
    except TooLargeError as error:
        raise CheckpointError(f"cannot open the proof {path!r}: {error.cause}") from error
    except InvalidArgumentError as error:  # its symmetries need an extra that is not installed
        raise CheckpointError(f"cannot open the proof {path!r}: {error}") from error
    except (SymcountError, RecursionError) as error:
        raise _no_proof(path, "symcount cannot read its game") from error
    # As text, since Python takes 1, 1.0 and True for equal.
    if json.dumps(game, sort_keys=True) != json.dumps(json.loads(write_game(start)), sort_keys=True):
        raise _no_proof(path, "its game is not as symcount writes one")
    return start


def _fault_in(header: dict[str, Any], cells: int, nodes: bytearray) -> str | None:
    """What is wrong with the header, in words, or None."""
    value = header["value"]
    count = header["nodes"]
    strategies = header["strategies"]
    symmetries = header["symmetries"]
    if value not in ("X", "O", "Draw"):
        return f"its value is {brief(value)}"
    if not isinstance(strategies, dict) or strategies.keys() != set("XO" if value == "Draw" else value):
        return "its strategies do not fit its value"
    if not isinstance(symmetries, list) or len(symmetries) > MAX_SYMMETRIES:
        return f"it has no list of at most {MAX_SYMMETRIES:,} symmetries"
    if not all(_are_below(each, cells) and len(each) == len(set(each)) == cells for each in symmetries):
        return "a symmetry is no permutation of the cells"
    has_room = type(count) is int and count * _SHORTEST_NODE <= len(nodes)
    if not has_room or nodes.count(b"\n") != count or (nodes and not nodes.endswith(b"\n")):
        return "its number of nodes is not the one in its header"
    for step in strategies.values():
        is_step = isinstance(step, list) and 1 <= len(step) <= 3 and _are_below(step[0], 2 * cells)
        if not (is_step and _are_below(step[1:2], count) and _are_below(step[2:], len(symmetries))):
            return "a strategy does not begin with a step"
    return None


def _are_below(numbers: Any, bound: int) -> bool:
    return isinstance(numbers, list) and all(type(each) is int and 0 <= each < bound for each in numbers)
