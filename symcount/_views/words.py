"""Games, boards and moves as text, in ASCII for any terminal, and where each cell goes on a flat page.

A *description* holds what a game file does.
"""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import combinations, groupby
from math import prod
from typing import Any

_AXES = {1: ("cell",), 2: ("row", "column"), 3: ("layer", "row", "column")}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shape_text(sides: list[Any]) -> str:
    """Names the axes, since Connect Four's 6x7 is also written 7x6. A side may be a letter."""
    if len(sides) not in _AXES:
        return f"{' x '.join(map(str, sides))} cells"
    nouns = zip(sides, _AXES[len(sides)], strict=True)
    return " x ".join(f"{side} {noun}{'' if side == 1 else 's'}" for side, noun in nouns)


def rules_text(description: Mapping[str, Any]) -> str:
    if "shape" in description:
        sides = description["shape"]
        k = description.get("k") or (sides[0] if len(set(sides)) == 1 else "the shortest side")
        goal = f"{'exactly ' * bool(description.get('exact'))}{k} in a row"
        parts = [
            shape_text(sides),
            f"the pattern {figure}" if (figure := description.get("pattern")) else goal,
        ]
    else:
        lines = counted(len(description["lines"]), "line")
        parts = [f"a custom game of {counted(description['cells'], 'cell')} and {lines}"]
    losing, blocked = description.get("losing"), description.get("blocked") or ()
    variants = {
        f"{losing} in a row loses"
        if isinstance(losing, int)
        else counted(len(losing or ()), "losing line"): losing,
        "either piece": description.get("pieces") == "either",
        "both put X": description.get("pieces") == "same",
        f"{description.get('maker')} is the maker": description.get("maker"),
        f"turns {description.get('turns')}": description.get("turns"),
        counted(len(blocked), "blocked cell"): blocked,
        "wrap": description.get("wrap"),
        "gravity": description.get("gravity") or description.get("columns"),
        "no diagonals": not description.get("diagonals", True),
        "misere": description.get("misere"),
        "all symmetries": description.get("all_symmetries"),
    }
    return ", ".join(parts + [name for name, applies in variants.items() if applies])


def status_text(ply: int, turn: str, outcome: str | None) -> str:
    status = f"{turn} to move" if outcome is None else "a draw" if outcome == "Draw" else f"{outcome} has won"
    return f"ply {ply}, {status}"


def board_lines(board: str, indent: str = "  ") -> list[str]:
    """A board's text, drawn as a grid."""
    marks = board.replace("/", "")
    spots = places(len(marks), shape_of(board))
    columns, rows = map(int, extent(spots))
    grid = [[" "] * columns for _ in range(rows)]
    for mark, (column, row) in zip(marks, spots, strict=True):
        grid[int(row)][int(column)] = mark
    return [f"{indent}{' '.join(row)}".rstrip() for row in grid]


def sampling_text(estimate: Any) -> str:
    confidence = f"{Decimal(str(estimate.confidence)).scaleb(2):f}"
    return f"Estimated from {estimate.samples:,} samples with seed {estimate.seed}; {confidence}% intervals."


def cell_of(move: Any) -> int:
    """With either piece, a move is a cell and a mark."""
    cell: int = move[0] if isinstance(move, tuple | list) else move
    return cell


def moves_text(moves: Iterable[Any]) -> str:
    """As `--play` takes them: "4 0", or with either piece "X4 O0"."""
    return " ".join(f"{move[1]}{move[0]}" if isinstance(move, tuple | list) else str(move) for move in moves)


Shape = tuple[int, ...]
Points = tuple[tuple[float, float], ...]
Layout = Shape | Points | None
Spot = tuple[float, float]

_FLAT_WIDTH = 32


def places(cells: int, shape: Layout) -> list[Spot]:
    """The (column, row) of each cell.

    Axes run across and down by turns, from the last one, so layers stand side by side, a cell apart.
    A board with no shape is a run of cells, broken into rows, unless it has points.
    """
    if shape is None:
        return [(cell % _FLAT_WIDTH, cell // _FLAT_WIDTH) for cell in range(cells)]
    if isinstance(shape[0], tuple):
        return _spread_out(shape)
    spots: list[Spot] = [(0, 0)]
    for turn, side in enumerate(reversed(shape)):
        gap = turn >= 2
        if turn % 2:
            step = max(row for _, row in spots) + 1 + gap
            spots = [(column, row + i * step) for i in range(side) for column, row in spots]
        else:
            step = max(column for column, _ in spots) + 1 + gap
            spots = [(column + i * step, row) for i in range(side) for column, row in spots]
    return spots


def _spread_out(points: Points) -> list[Spot]:
    """From (0, 0), and just so far apart that no two cells overlap."""
    gaps = (max(abs(x - other_x), abs(y - other_y)) for (x, y), (other_x, other_y) in combinations(points, 2))
    unit, (left, top) = min(gaps, default=1), map(min, zip(*points, strict=True))
    return [(round((x - left) / unit, 3), round((y - top) / unit, 3)) for x, y in points]


def extent(spots: list[Spot]) -> tuple[float, float]:
    """The columns and rows that these places take."""
    return max(column for column, _ in spots) + 1, max(row for _, row in spots) + 1


def shape_of(board: str) -> Shape:
    """The shape that a board's text shows: (2, 3) for "XO./..X"."""
    breaks = [len(list(run)) for is_break, run in groupby(board, "/".__eq__) if is_break]
    sides: list[int] = []
    for width in range(max(breaks, default=0), 0, -1):
        sides.append((1 + sum(length >= width for length in breaks)) // prod(sides))
    return (*sides, len(board.replace("/", "")) // prod(sides))
