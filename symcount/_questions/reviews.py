"""Where a played game went wrong."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any

from symcount._contract.requests import Request, SolverQuestion
from symcount._contract.solver import Solver
from symcount._errors import InvalidArgumentError, InvalidBoardError, TooLargeError, brief
from symcount._game import Game, start_of
from symcount._notation import read_move
from symcount._notation.transcripts import cell_words
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.engine_table import answer_with_table
from symcount._results import Tabular
from symcount._rules.start import Move, Start


@dataclass(frozen=True, kw_only=True)
class Reviewed(Tabular):
    """The verdict on one move of a played game, as `review` returns it.

    move: the move that was played.
    player: who played it, "X" or "O".
    before, after: who wins under perfect play before the move and after it, "X", "O" or "Draw". If they
        differ, the move was a mistake.
    better: a move that would have avoided the mistake, or None if there was no mistake.
    """

    move: Any
    player: str
    before: str
    after: str
    better: Any


class _Review(tuple[Reviewed, ...]):
    """A tuple that a notebook shows as one table."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from symcount._views.balance import review_table

        return review_table(self).html()


def review(game: Game, moves: Iterable[Any], *, engine: Engine | None = None) -> tuple[Reviewed, ...]:
    """Finds the mistakes in a played game: the moves that changed who wins under perfect play.

    game: the rules, and the position from which the moves were played.
    moves: a list of moves as `Game.play` takes them, or a text such as "1. b2 a3 2. c1". The game need not be
        finished.
    engine: an `Engine`, to choose the method or to limit the time and memory.

    Returns a `Reviewed` for each move, in order. Raises InvalidBoardError if a move is not legal.

    It works from the last move backward, so that what the late searches prove helps the early ones. If it
    runs out of time or memory it raises TooLargeError, whose `partial` holds the moves that it has judged.

    >>> [(each.move, each.before, each.after) for each in review(Game.grid((3, 3)), [4, 1])]
    [(4, 'Draw', 'Draw'), (1, 'Draw', 'X')]
    """
    planner = Planner(engine)
    start = start_of(game)
    waiting = _steps(game, moves)
    judged: list[Reviewed] = []  # the last move first

    def judge(solver: Solver) -> None:
        while waiting:
            planner.deadline.check()
            position, move = waiting[-1]
            after = judged[-1].before if judged else _value(position.after(move), solver)
            # What the move left its player: 1 for a win, 0 for a draw and -1 for a loss. If no move does
            # better, that is also what the position was worth.
            played = {position.turn: 1, "Draw": 0}.get(after, -1)
            sign, better = solver.better_than(position, played) or (played, None)
            before = position.value_of(sign)
            judged.append(
                Reviewed(move=move, player=position.turn, before=before, after=after, better=better)
            )
            waiting.pop()

    try:
        if waiting:
            answer_with_table(planner, Request(SolverQuestion(judge), start, len(start.empty)))
    except TooLargeError as refusal:
        refusal.partial = _Review(reversed(judged))
        raise
    return _Review(reversed(judged))


def _value(position: Start, solver: Solver) -> str:
    return position.outcome(0, position.ending) or position.value_of(solver.sign(position))


def _steps(game: Game, moves: Any) -> list[tuple[Start, Move]]:
    """Each move, with the position that it is played in."""
    is_scalar = not isinstance(moves, Iterable) or getattr(moves, "ndim", 1) == 0
    if is_scalar or isinstance(moves, bytes | Set | Mapping):
        raise InvalidArgumentError(f"moves must be a list, such as [4, 0, 'c1'], not {brief(moves)}")
    listed = cell_words(moves, start_of(game).rules) if isinstance(moves, str) else moves
    steps = []
    for number, given in enumerate(listed, 1):
        position = start_of(game)
        try:
            move = read_move(given, position.rules)
            game = game.play(move)
        except (InvalidArgumentError, InvalidBoardError) as fault:
            raise type(fault)(f"move {number}: {fault}") from None
        steps.append((position, move))
    return steps
