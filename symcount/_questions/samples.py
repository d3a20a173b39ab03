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
    """Draws boards at random, each as likely as random play makes it, for a game with too many to list.

    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    n: how many boards to draw. They are drawn independently, so one may come twice.
    ply: the number of marks on each board. Games that end earlier are left out. A game that ends with this
        very mark is kept, and its row is `final`.
    seed: the same arguments and seed give the same rows under any engine. By default, each call differs.
    engine: an `Engine`, to set the threads or to limit the time and memory.

    Returns `PositionArrays` with `n` rows. Raises InvalidArgumentError if the start has more than `ply` marks
    or every game ends before it, and TooLargeError if the games that last so long are too rare to find.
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
