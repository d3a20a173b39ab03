"""Burnside's lemma, term by term."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from symcount._contract.requests import GAMES, Request
from symcount._contract.rows import OUTCOMES, Row
from symcount._errors import InvalidArgumentError
from symcount._game import Game
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.fills import count_fills
from symcount._questions.forecast_and_verify import query_for
from symcount._questions.games import count_games
from symcount._questions.positions import count_positions
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.rules import NO_LINE
from symcount._rules.start import Start
from symcount._rules.symmetry import Permutation
from symcount._rules.symmetry_names import names_of
from symcount._rules.text import BLOCKED


@dataclass(frozen=True, kw_only=True)
class BurnsideTerm:
    """One kind of symmetry and what it leaves unchanged, which is a row of `burnside_table`.

    Symmetries are of one kind if they are conjugate, as the two quarter turns of a square are.

    name: the kind in words, such as "quarter turn".
    symmetry: the least of that kind, as a tuple that carries cell i to cell `symmetry[i]`.
    size: how many symmetries are of that kind.
    fixed: the `Tally` or `Fills` of the games or boards that any one of them leaves unchanged.
    """

    name: str
    symmetry: tuple[int, ...]
    size: int
    fixed: Any


class _Terms(tuple[BurnsideTerm, ...]):
    """A tuple that a notebook shows as a table."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from symcount._views.results import terms_table

        return terms_table(self).html()


def burnside_table(
    question: Callable[..., Any], game: Game, *, engine: Engine | None = None, **arguments: Any
) -> tuple[BurnsideTerm, ...]:
    """Shows how a count up to symmetry comes about, by Burnside's lemma.

    The lemma says that the number of things that differ by more than a symmetry is the mean, over all the
    symmetries, of the number of things that each leaves unchanged.

    question: the function `count_games`, `count_positions` or `count_fills`.
    game: the rules and the position to start from, such as `Game.grid((3, 3))`.
    engine: an `Engine`, to choose the method or to limit the time and memory.
    arguments: that function's `max_ply` or `board`. Its `up_to` raises InvalidArgumentError.

    Returns a `BurnsideTerm` for each kind of symmetry of the start, the identity first. Raises TooLargeError
    if the job does not fit in the memory or time at hand.

    >>> terms = burnside_table(count_fills, Game.grid((3, 3)))
    >>> sum(term.size * term.fixed.total for term in terms) // 8
    102
    """
    questions: list[Callable[..., Any]] = [count_games, count_positions, count_fills]
    request, present = query_for("burnside_table", question, questions, game, arguments)
    if request.up_to:
        raise InvalidArgumentError("burnside_table takes no up_to: its mean is the count up to symmetry")
    start = request.start
    planner = Planner(engine)
    if request.question is GAMES:  # `_games_fixed_by` blocks cells, which must not change how a game ends
        STANDARD_RULES.require(start.rules, "Burnside's table of games")
    # The identity fixes everything, so it comes first, and a job that is too large is refused at once.
    fixed = [planner.answer(request)]
    classes = start.symmetry_classes
    _identity, *others = classes
    for symmetry in others:
        if request.question is GAMES:
            fixed.append(_games_fixed_by(symmetry, request, planner))
        else:
            fixed.append(planner.answer(request._replace(start=replace(start, fixed_by=symmetry))))
    return _Terms(
        BurnsideTerm(name=name, symmetry=symmetry, size=classes[symmetry], fixed=present(rows))
        for name, symmetry, rows in zip(names_of(classes, start.rules), classes, fixed, strict=True)
    )


def _games_fixed_by(symmetry: Permutation, request: Request[list[Row]], planner: Planner) -> list[Row]:
    """A symmetry fixes a sequence of moves when it fixes each of its cells.

    So these are the sequences of a smaller game, in which the empty cells that it moves are blocked.
    A sequence that fills that game's board without a line is still unfinished in the real game.
    """
    start = request.start
    moved = {cell for cell in start.empty if symmetry[cell] != cell}
    if not moved:
        return planner.answer(request)
    rules = replace(start.rules, generators=(), all_symmetries=False).blocking(moved)
    marks = "".join(BLOCKED if cell in moved else mark for cell, mark in enumerate(start.marks))
    smaller = Start(replace(start.play, rules=rules), marks, start.ending)
    last = len(smaller.empty)
    rows = planner.answer(request._replace(start=smaller, depth=min(request.depth, last)))
    if len(rows) > last:  # the smaller board was filled: move its line-free games to `unfinished`
        on_a_full_board = Row._fields[OUTCOMES.index(smaller.outcome(last, NO_LINE))]
        line_free = getattr(rows[last], on_a_full_board)
        rows[last] = rows[last]._replace(**{on_a_full_board: 0, "unfinished": line_free})
    return rows + [Row()] * (request.depth + 1 - len(rows))
