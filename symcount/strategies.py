"""Hypothesis strategies that make up games, positions and moves, to test your own program with.

They need the extra `symcount[strategies]`. When a test fails, positions shrink toward the start, and
symmetries toward the identity.

>>> from hypothesis import given
>>> from symcount import Game, strategies
>>> @given(strategies.positions(Game.grid((3, 3))))
... def test_only_a_finished_game_has_no_moves(position):
...     assert bool(position.moves) == (position.outcome is None)
>>> test_only_a_finished_game_has_no_moves()
"""

import json
from itertools import pairwise
from typing import Any

from symcount._game import Game, start_of
from symcount._rules.symmetry import Permutation

try:
    from hypothesis import strategies as st
except ModuleNotFoundError as missing:
    raise ImportError(
        "symcount.strategies needs Hypothesis, which comes with the 'strategies' extra: "
        "pip install 'symcount[strategies]'"
    ) from missing

__all__ = ["games", "move_sequences", "positions", "symmetries"]

_MAX_CELLS = 9


def games(*, variants: bool = False) -> st.SearchStrategy[Game]:
    """Returns a Hypothesis strategy for small `Game`s, each on an empty board of at most nine cells.

    They are grids and games with lines of their own. Some have gravity, edges that wrap, or misère play.

    variants: if True, they also have any combination of the other rules of `Game.grid`, such as blocked cells
        or another order of turns.
    """
    usual = st.one_of(_grids(), _custom_games())
    return usual.flatmap(_with_variants) if variants else usual


def positions(game: Game) -> st.SearchStrategy[Game]:
    """Returns a Hypothesis strategy for the `Game`s that legal moves lead to from `game`.

    A position may be the start, a finished game, or anything between.
    """
    start_of(game)
    return _plays(game, to_the_end=False).map(lambda moves: game.play(*moves))


def move_sequences(game: Game) -> st.SearchStrategy[tuple[Any, ...]]:
    """Returns a Hypothesis strategy for the moves of whole games, from `game` to a win or a full board.

    Each is a tuple, which `game.play(*moves)` takes.
    """
    start_of(game)
    return _plays(game, to_the_end=True)


def symmetries(game: Game) -> st.SearchStrategy[Permutation]:
    """Returns a Hypothesis strategy for the symmetries of the empty board of `game`, such as its rotations.

    Each is a tuple `g` that carries the mark on cell i to cell `g[i]`.
    """
    return st.sampled_from(start_of(game).rules.symmetries)


@st.composite
def _plays(draw: st.DrawFn, game: Game, to_the_end: bool) -> tuple[Any, ...]:
    empty = len(start_of(game).empty)
    length = empty if to_the_end else draw(st.integers(0, empty))
    moves: list[Any] = []
    while len(moves) < length and (legal := game.moves):
        moves.append(draw(st.sampled_from(legal)))
        game = game.play(moves[-1])
    return tuple(moves)


@st.composite
def _with_variants(draw: st.DrawFn, game: Game) -> Game:
    rules = {key: value for key, value in json.loads(game.to_json()).items() if key not in ("board", "turn")}
    cells = st.lists(st.integers(0, game.cells - 1), max_size=3, unique=True)
    rules["pieces"] = draw(st.sampled_from(["own", "either", "same"]))
    rules["turns"] = draw(st.sampled_from(["XO", "XO", "X(OOXX)", "XXO", "XX(OX)"]))
    rules["blocked"] = draw(cells)
    if draw(st.booleans()):
        rules["maker"] = draw(st.sampled_from("XO"))
    elif game.shape:
        rules["losing"] = draw(st.none() | st.integers(1, 3))
    elif line := draw(cells):
        rules["losing"] = [[g[cell] for cell in line] for g in game.symmetries]
    if len(game.shape or ()) == 2 and draw(st.booleans()):
        rules |= {"k": None, "diagonals": True, "pattern": draw(st.sampled_from(["XX", "XX/X.", "XX./.XX"]))}
    elif game.shape and not game.wrap:
        rules["exact"] = draw(st.booleans())
    return Game.from_json(json.dumps(rules))


def _shapes(axes: int, cells: int) -> list[tuple[int, ...]]:
    if not axes:
        return [()]
    return [(side, *rest) for side in range(1, cells + 1) for rest in _shapes(axes - 1, cells // side)]


@st.composite
def _grids(draw: st.DrawFn) -> Game:
    shapes = [shape for axes in (1, 2, 3) for shape in _shapes(axes, _MAX_CELLS)]
    # Most shapes have a side of 1. The few that do not are the interesting ones, so they get half the draws.
    solid = [shape for shape in shapes if len(shape) > 1 and min(shape) > 1]
    shape = draw(st.sampled_from(shapes) | st.sampled_from(solid))
    return Game.grid(
        shape,
        draw(st.integers(1, max(shape) + 1) | st.integers(min(2, max(shape)), max(shape))),
        wrap=draw(st.booleans()),
        gravity=draw(st.booleans()),
        diagonals=not draw(st.booleans()),
        misere=draw(st.booleans()),
    )


@st.composite
def _custom_games(draw: st.DrawFn) -> Game:
    """Lines are closed under the generators, and the generators move whole columns."""
    cells = draw(st.integers(1, _MAX_CELLS))
    order = draw(st.permutations(range(cells)))
    cuts = sorted(draw(st.sets(st.integers(0, cells), max_size=4)) | {0})
    columns = [order[low:high] for low, high in pairwise(cuts)]
    stacks = columns + [[cell] for cell in order[cuts[-1] :]]
    generators = draw(st.lists(_stack_permutations(stacks, len(columns)), max_size=2))
    line = st.frozensets(st.integers(0, cells - 1), min_size=draw(st.integers(1, min(cells, 3))), max_size=4)
    lines = draw(st.lists(line, max_size=5, unique=True))
    for known in lines:
        lines += sorted({frozenset(g[cell] for cell in known) for g in generators} - set(lines), key=sorted)
    return Game(cells, lines, symmetries=generators, columns=columns, misere=draw(st.booleans()))


@st.composite
def _stack_permutations(draw: st.DrawFn, stacks: list[list[int]], columns: int) -> Permutation:
    """Shuffles columns of one height, and loose cells. The first `columns` stacks are the columns.

    It moves stacks within batches of four, because two free shuffles of nine cells would generate
    all 362,880 permutations.
    """
    alike: dict[tuple[bool, int], list[list[int]]] = {}
    for index, stack in enumerate(stacks):
        alike.setdefault((index < columns, len(stack)), []).append(stack)
    target: dict[int, int] = {}
    for kind in alike.values():
        for batch in (kind[first : first + 4] for first in range(0, len(kind), 4)):
            for stack, moved in zip(batch, draw(st.permutations(batch)), strict=True):
                target.update(zip(stack, moved, strict=True))
    return tuple(target[cell] for cell in sorted(target))
