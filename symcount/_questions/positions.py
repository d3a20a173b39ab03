"""The boards that play can reach."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from symcount._contract.requests import LISTING, POSITIONS, Request
from symcount._contract.rows import Listed, Row
from symcount._game import Game, start_of
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.arguments import checked_up_to, depth_for
from symcount._questions.query import Query, tally_of_positions
from symcount._results import Position, Tally
from symcount._rules.start import Start
from symcount._rules.text import CODES, board_text

if TYPE_CHECKING:
    from symcount._tables import PositionArrays


def count_positions(
    game: Game, *, up_to: str | None = None, max_ply: int | None = None, engine: Engine | None = None
) -> Tally[int]:
    """Counts the different boards that play can reach, the start and the finished boards included.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    up_to: None counts every board. "symmetry" counts boards once if a symmetry of the start, such as a
        rotation or a reflection, turns one into the other.
    max_ply: stop when the board holds this many marks, those of the start included. By default, play goes on
        to the end.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a `Tally`, which has the finished boards under their outcomes and the others under `unfinished`.
    Its `by_ply` splits them by their number of marks. Raises TooLargeError if the job does not fit in the
    memory or time at hand.

    >>> count_positions(Game.grid((3, 3)))
    Tally(x_wins=626, o_wins=316, draws=16, unfinished=4520, total=5478)
    >>> count_positions(Game.grid((3, 3)), up_to="symmetry").total
    765
    """
    return positions_query(game, up_to, max_ply).answer(engine)


def iter_positions(
    game: Game, *, up_to: str | None = None, max_ply: int | None = None, engine: Engine | None = None
) -> Iterator[Position]:
    """Lists the boards that play can reach, by their number of marks and then by their text.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    up_to: None lists every board. "symmetry" lists only the first of the boards that a symmetry of the start,
        such as a rotation or a reflection, turns into each other.
    max_ply: stop when the board holds this many marks, those of the start included. By default, play goes on
        to the end.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns an iterator of `Position`s. It holds all the boards with one number of marks at a time, and raises
    TooLargeError on coming to a number whose boards do not fit in memory.

    >>> openings = iter_positions(Game.grid((3, 3)), up_to="symmetry", max_ply=1)
    >>> [(position.board, position.multiplicity) for position in openings]
    [('.../.../...', 1), ('.../.../..X', 4), ('.../.../.X.', 4), ('.../.X./...', 1)]
    """
    request, present = listing_query(game, up_to, max_ply)
    return present(Planner(engine).stream(request))


def iter_position_arrays(
    game: Game, *, up_to: str | None = None, max_ply: int | None = None, engine: Engine | None = None
) -> Iterator[PositionArrays]:
    """Lists the boards that play can reach as batches of NumPy arrays, in the order of `iter_positions`.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    up_to: None lists every board. "symmetry" lists only the first of the boards that a symmetry of the start,
        such as a rotation or a reflection, turns into each other.
    max_ply: stop when the board holds this many marks, those of the start included. By default, play goes on
        to the end.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns an iterator of `PositionArrays`. The boards of a batch all have the same number of marks. It
    raises TooLargeError on coming to a number whose boards do not fit in memory.

    >>> sum(len(batch.boards) for batch in iter_position_arrays(Game.grid((3, 3))))
    5478
    """
    request = listing_query(game, up_to, max_ply).request
    return map(partial(_arrays, request.start), Planner(engine).stream(request))


def positions_query(game: Game, up_to: str | None, max_ply: int | None) -> Query[list[Row], Tally[int]]:
    start = start_of(game)
    up_to = checked_up_to(up_to)
    request = Request(POSITIONS, start, depth_for(start, max_ply), up_to)
    return Query(request, partial(tally_of_positions, start))


def listing_query(
    game: Game, up_to: str | None, max_ply: int | None
) -> Query[Iterator[Listed], Iterator[Position]]:
    start = start_of(game)
    up_to = checked_up_to(up_to)
    return Query(Request(LISTING, start, depth_for(start, max_ply), up_to), partial(_positions, start))


def _positions(start: Start, listed: Iterator[Listed]) -> Iterator[Position]:
    shape = start.rules.shape
    for run in listed:
        ply = start.ply + run.depth
        turn = start.mover(run.depth)
        outcomes = [start.outcome(run.depth, ending) for ending in start.rules.endings]
        for marks, ending, size in zip(run.boards(), run.endings, run.multiplicity, strict=True):
            board = board_text(marks, shape)
            yield Position(board=board, ply=ply, turn=turn, outcome=outcomes[ending], multiplicity=size)


def _arrays(start: Start, run: Listed) -> PositionArrays:
    from symcount._rules.arrays import boards_of

    boards = boards_of(run.marks, start.rules.cells)
    return position_arrays(start, run.depth, boards, run.endings, run.multiplicity)


def position_arrays(start: Start, depth: int, boards: Any, endings: Any, multiplicity: Any) -> PositionArrays:
    """For flat boards at one depth. The `multiplicity` may be one number for them all."""
    import numpy as np

    from symcount._tables import PositionArrays

    endings = np.array(endings, np.uint8)
    outcomes = [CODES.get(start.outcome(depth, ending) or "", 0) for ending in start.rules.endings]
    return PositionArrays(
        boards=boards.reshape(-1, *start.rules.shape),
        ply=np.full(len(endings), start.ply + depth, np.int16),
        turn=np.full(len(endings), CODES[start.mover(depth)], np.int8),
        final=(endings > 0) | (depth == len(start.empty)),
        outcome=np.array(outcomes, np.int8)[endings],
        multiplicity=np.full(len(endings), multiplicity, np.int32),
    )
