"""Turns each question into sweeps, with one set of them for each term of Burnside's sum."""

from math import comb
from typing import NamedTuple

from symcount._arithmetic.burnside import mean_rows, terms_of
from symcount._arithmetic.line_free import fills_from, games_from, odds_from
from symcount._contract.requests import Request
from symcount._contract.rows import FillRow, Row, by_outcome, finished
from symcount._errors import self_check
from symcount._methods.frontier.sweeps import ANYTHING, JUST_WON, LINE_FREE, Condition, Sweep, run_sweeps
from symcount._methods.frontier.units import Goal, Total, UnitBoard, is_lean
from symcount._rules.start import Start
from symcount._rules.text import OPPONENT
from symcount._runtime.job import Job


class _Term(NamedTuple):
    """One conjugacy class in Burnside's sum."""

    number: int
    weight: int  # how many symmetries it has
    board: UnitBoard

    def sweep(self, first: Condition, second: Condition) -> Sweep:
        if self.board.cell_lines["X"] == self.board.cell_lines["O"]:  # then one automaton serves both players
            first, second = first._replace(player="X"), second._replace(player="X")
        return Sweep(self.number, self.board, first, second)


def games(request: Request[list[Row]], job: Job) -> list[Row]:
    _, start, depth, up_to = request
    if start.ending:
        return finished(start, depth)
    goal = Goal.of_play(start, depth)
    terms = _terms(start, up_to, job, goal.most_of_one_side, fixed_cells_only=True)
    sweeps = [term.sweep(*_both_line_free(start)) for term in terms]
    counts = run_sweeps(sweeps, goal, job)
    fixed = []
    for sweep in sweeps:
        line_free = [counts[sweep][_total(start, goal, t, 0)] for t in range(depth + 1)]
        _check_early_plies(start, sweep.board, line_free)
        fixed.append(games_from(start, line_free, len(sweep.board.units)))
    return [Row(*row) for row in mean_rows([term.weight for term in terms], fixed)]


def odds(request: Request[list[Row]], job: Job) -> list[Row]:
    return odds_from(request.start, games(request, job))


def positions(request: Request[list[Row]], job: Job) -> list[Row]:
    _, start, depth, up_to = request
    if start.ending:
        return finished(start, depth)
    goal = Goal.of_play(start, depth)
    terms = _terms(start, up_to, job, goal.most_of_one_side)
    # On a won board, the mark that was put last has just made a line, and the other mark has none.
    wins = {
        mark: (Condition(JUST_WON, mark), Condition(LINE_FREE, OPPONENT[mark]))
        for mark in start.rules.marks_that_count
    }
    free = [term.sweep(*_both_line_free(start)) for term in terms]
    won = [{mark: term.sweep(*pair) for mark, pair in wins.items()} for term in terms]
    counts = run_sweeps([*(sweep for by_mark in won for sweep in by_mark.values()), *free], goal, job)

    def by_ending(t: int, free: Sweep, won: dict[str, Sweep]) -> tuple[int, int]:
        """The positions after t moves with no line, and those with one."""
        last_marks = won.keys() & set(start.puts(t - 1) if t else "")
        without_line = counts[free][_total(start, goal, t, 0)]
        with_line = sum(
            counts[won[mark]][_total(start, goal, t, start.sides.index(mark))] for mark in last_marks
        )
        return without_line, with_line

    fixed = [[by_ending(t, *sweeps) for t in range(depth + 1)] for sweeps in zip(free, won, strict=True)]
    if not start.fixed_by:
        _check_early_plies(start, terms[0].board, [line_free for line_free, _ in fixed[0]])
    return by_outcome(start, mean_rows([term.weight for term in terms], fixed))


def fills(request: Request[list[FillRow]], job: Job) -> list[FillRow]:
    _, start, cells, up_to = request
    terms = _terms(start, up_to, job, cells)
    x_free, o_free, anything = Condition(LINE_FREE, "X"), Condition(LINE_FREE, "O"), Condition(ANYTHING, "X")
    pairs = (x_free, o_free), (x_free, anything), (o_free, anything), (anything, anything)
    sweeps = [[term.sweep(*pair) for pair in pairs] for term in terms]
    counts = run_sweeps([sweep for four_sweeps in sweeps for sweep in four_sweeps], Goal.fills(cells), job)

    def row(xs: int, four_sweeps: list[Sweep]) -> FillRow:
        neither, no_x, no_o, boards = (counts[sweep] for sweep in four_sweeps)
        by_xs, by_os = (cells, xs), (cells, cells - xs)  # a total counts the marks of a sweep's first side
        return fills_from(boards=boards[by_xs], no_x=no_x[by_xs], no_o=no_o[by_os], neither=neither[by_xs])

    all_fills = counts[sweeps[0][-1]]
    self_check(
        bool(start.fixed_by) or all(all_fills[cells, xs] == comb(cells, xs) for xs in range(cells + 1)),
        "a sweep with no rule finds every fill",
    )
    fixed = [[row(xs, four_sweeps) for xs in range(cells + 1)] for four_sweeps in sweeps]
    return [FillRow(*figures) for figures in mean_rows([term.weight for term in terms], fixed)]


def _terms(
    start: Start, up_to: str | None, job: Job, max_marks: int, fixed_cells_only: bool = False
) -> list[_Term]:
    lean = is_lean(start, job.saved_tasks)
    return [
        _Term(number, size, UnitBoard(start, symmetry, max_marks, fixed_cells_only, lean))
        for number, (symmetry, size) in enumerate(terms_of(start, up_to).items())
    ]


def _both_line_free(start: Start) -> list[Condition]:
    return [Condition(LINE_FREE, mark) for mark in start.sides]


def _total(start: Start, goal: Goal, depth: int, side: int) -> Total:
    """The `Total` under which a sweep files the boards at this depth, if its first condition is `side`'s."""
    return (0, depth) if goal.shared else (depth, start.most_marks[depth][side])


def _check_early_plies(start: Start, board: UnitBoard, line_free: list[int]) -> None:
    """Until someone has enough marks for a line, every board is line-free. This tests the weights."""
    cells = len(board.units)
    shortest = min((len(line) for lines in board.cell_lines.values() for line in lines), default=cells + 1)
    self_check(
        all(
            boards == comb(cells, t) * start.markings(t)
            for t, boards in enumerate(line_free)
            if max(start.most_marks[t]) < shortest
        ),
        "every board is line-free before a line can be made",
    )
