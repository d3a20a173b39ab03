"""Rules, moves and the state of a game in a few words of ASCII, for headings and tables.

A *description* is a dict with the keys and values of a game file.
"""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any

from symcount._views.wording import counted

_AXES = {1: ("cell",), 2: ("row", "column"), 3: ("layer", "row", "column")}


def shape_text(sides: list[Any]) -> str:
    """Names the axes, since Connect Four's 6x7 is also written 7x6. A side may be a letter."""
    if len(sides) not in _AXES:
        return f"{' x '.join(map(str, sides))} cells"
    nouns = zip(sides, _AXES[len(sides)], strict=True)
    return " x ".join(f"1 {noun}" if side == 1 else f"{side} {noun}s" for side, noun in nouns)


def rules_text(description: Mapping[str, Any]) -> str:
    """Such as "3 rows x 3 columns, 3 in a row, misere". A rule with no words of its own goes by its key."""
    variants = [
        words
        for key in dict.fromkeys([*_VARIANT_WORDS, *description])
        if key in description and (words := _variant_text(key, description[key]))
    ]
    return ", ".join([_board_and_goal_text(description), *variants])


def _board_and_goal_text(description: Mapping[str, Any]) -> str:
    if "shape" not in description:
        lines = counted(len(description["lines"]), "line")
        return f"a custom game of {counted(description['cells'], 'cell')} and {lines}"
    sides = description["shape"]
    if pattern := description.get("pattern"):
        return f"{shape_text(sides)}, the pattern {pattern}"
    shortest = sides[0] if len(set(sides)) == 1 else "the shortest side"
    exactly = "exactly " if description.get("exact") else ""
    return f"{shape_text(sides)}, {exactly}{description.get('k') or shortest} in a row"


def _variant_text(key: str, value: Any) -> str | None:
    if key == "diagonals":
        return None if value else "no diagonals"
    if key in _NO_VARIANTS or not value:
        return None
    if key in _VARIANT_WORDS:
        return _VARIANT_WORDS[key](value)
    name = key.replace("_", " ")
    return name if value is True else f"{name} {value}"


def _losing_text(losing: Any) -> str:
    return f"{losing} in a row loses" if isinstance(losing, int) else counted(len(losing), "losing line")


# The keys that `_board_and_goal_text` covers, and those that are no rules.
_NO_VARIANTS = {"shape", "k", "exact", "pattern", "cells", "lines", "symmetries", "points"}
_NO_VARIANTS |= {"version", "board", "turn"}
# From each variant's value to its words. A heading lists the variants in this order.
_VARIANT_WORDS: dict[str, Callable[[Any], str | None]] = {
    "losing": _losing_text,
    "pieces": {"either": "either piece", "same": "both put X"}.get,
    "maker": "{} is the maker".format,
    "turns": "turns {}".format,
    "blocked": lambda cells: counted(len(cells), "blocked cell"),
    "wrap": lambda _: "wrap",
    "gravity": lambda _: "gravity",
    "columns": lambda _: "gravity",
    "diagonals": lambda _: None,
    "misere": lambda _: "misere",
    "all_symmetries": lambda _: "all symmetries",
}


def status_text(ply: int, turn: str, outcome: str | None) -> str:
    if outcome is None:
        return f"ply {ply}, {turn} to move"
    return f"ply {ply}, a draw" if outcome == "Draw" else f"ply {ply}, {outcome} has won"


def sampling_text(estimate: Any) -> str:
    confidence = f"{Decimal(str(estimate.confidence)).scaleb(2):f}"
    return f"Estimated from {estimate.samples:,} samples with seed {estimate.seed}; {confidence}% intervals."


def cell_of(move: Any) -> int:
    """The cell of a move. With either piece, a move is a pair of a cell and a mark."""
    cell: int = move[0] if isinstance(move, tuple | list) else move
    return cell


def moves_text(moves: Iterable[Any]) -> str:
    """The moves as `--play` takes them: "4 0", or with either piece "X4 O0"."""
    return " ".join(f"{move[1]}{move[0]}" if isinstance(move, tuple | list) else str(move) for move in moves)
