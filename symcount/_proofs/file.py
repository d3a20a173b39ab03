"""A proof as lines of JSON, a header and then the nodes, compressed by xz with a SHA-256 check."""

import json
import lzma
from array import array
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, BinaryIO

from symcount._errors import CheckpointError, SymcountError
from symcount._notation.game_file import read_game, write_game
from symcount._rules.start import Move, Start
from symcount._rules.symmetry import Permutation

FORMAT, VERSION = "symcount proof", 1

# The moves. Then, unless they end the game, a node, and a symmetry if that is needed to reach it.
Step = list[Any]

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_NODES_BETWEEN_CHECKS = 256


def number_of(start: Start, move: Move) -> int:
    cell, mark = start.cell_and_mark(move)
    return cell + start.rules.cells * (start.rules.pieces == "either" and mark == "O")


class ProofText:
    """It holds the nodes as their text, which is the smallest form that is quick to read."""

    def __init__(self, start: Start, value: str, check: Callable[["ProofText"], None] | None = None) -> None:
        """`check` is called now and then while nodes are added."""
        self.start, self.value, self.check = start, value, check
        self.strategies: dict[str, Step] = {}
        self.symmetries: list[Permutation] = []
        self._numbers: dict[Permutation, int | None] = {tuple(range(start.rules.cells)): None}
        self._text, self._ends = bytearray(), array("q", [0])

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, node: int) -> list[Any]:
        return list(json.loads(self._text[self._ends[node] : self._ends[node + 1]]))

    @property
    def size(self) -> int:
        return len(self._text) + 8 * len(self._ends)

    def add(self, *parts: Any) -> int:
        self._extend([f"{_encode(parts)}\n".encode()])
        if self.check and not len(self) % _NODES_BETWEEN_CHECKS:
            self.check(self)
        return len(self) - 1

    def number_for(self, symmetry: Permutation) -> list[int]:
        """The end of a step: nothing for the identity."""
        if symmetry not in self._numbers:
            self._numbers[symmetry] = len(self.symmetries)
            self.symmetries.append(symmetry)
        return [] if (number := self._numbers[symmetry]) is None else [number]

    def write(self, file: BinaryIO) -> None:
        header = {"format": FORMAT, "version": VERSION, "game": json.loads(write_game(self.start))}
        header |= {"value": self.value, "nodes": len(self), "strategies": self.strategies}
        with lzma.open(file, "wb", check=lzma.CHECK_SHA256, preset=1) as packed:
            packed.write(f"{_encode(header | {'symmetries': self.symmetries})}\n".encode())
            for at in range(0, len(self._text), 1 << 24):
                packed.write(self._text[at : at + (1 << 24)])

    def _extend(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            self._text += line
            self._ends.append(len(self._text))


def read_proof(path: str) -> ProofText:
    try:
        with lzma.open(Path(path), format=lzma.FORMAT_XZ) as packed:
            header = json.loads(packed.readline())
            if header["format"] != FORMAT:
                raise ValueError
            if header["version"] != VERSION:
                raise CheckpointError(
                    f"{path!r} is a proof of version {header['version']}, and this symcount reads version "
                    f"{VERSION}; upgrade symcount to open it"
                )
            text = ProofText(read_game(json.dumps(header["game"])), header["value"])
            text.strategies, text.symmetries = header["strategies"], list(map(tuple, header["symmetries"]))
            text._extend(packed)
            if len(text) != header["nodes"]:
                raise EOFError
            return text
    except CheckpointError:
        raise
    except OSError as error:
        raise CheckpointError(f"cannot read the proof {path!r}: {error.strerror}") from error
    except (
        EOFError,
        lzma.LZMAError,
        ValueError,
        LookupError,
        TypeError,
        RecursionError,
        SymcountError,
    ) as error:
        raise CheckpointError(f"{path!r} is cut short, damaged or no proof; make it again") from error
