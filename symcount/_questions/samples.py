"""Random positions, for a game that has too many to list."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symcount._errors import InvalidArgumentError, brief, whole_number
from symcount._game import Game, start_of
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.estimates import checked_seed, require_known_rules
from symcount._questions.positions import position_arrays
from symcount._runtime.job import Job

if TYPE_CHECKING:
    from symcount._tables import PositionArrays


def sample_positions(
    game: Game, n: int, *, ply: int, seed: int | None = None, engine: Engine | None = None
) -> PositionArrays:
    """`n` boards that random play has after `ply` marks, given that the game lasts so long.

    The boards are drawn independently, so one may come twice. A game that ends at this very ply is among
    them, and is marked as `final`. The same arguments and `seed` give the same rows under any engine.

    If every game ends before the ply, it raises InvalidArgumentError. If the games that last are too rare to
    find, it raises TooLargeError.
    """
    start = start_of(game)
    planner = Planner(engine)
    size = whole_number(n, "the size of a sample", least=0)
    ply = whole_number(ply, "the ply of a sample")
    seed = checked_seed(seed)
    require_known_rules(start)
    depth = ply - start.ply
    if depth < 0:
        raise InvalidArgumentError(
            f"the ply of a sample must be at least {start.ply}, the marks already on the board, "
            f"not {brief(ply)}"
        )

    from symcount._methods import sampling

    details = {"method": "sampling", "question": "positions", "depth": depth, "samples": size}
    with Job(planner.engine, planner.deadline, start, **details, seed=hex(seed)) as job:
        drawn = sampling.positions(start, size, depth, seed, job)
    if drawn is None:
        raise InvalidArgumentError(f"every game is over before ply {brief(ply)}; sample an earlier ply")
    boards, endings = drawn
    return position_arrays(start, depth, boards, endings, multiplicity=1)
