"""Opening books.

The classes of positions are listed as far as the last ply. Those at that ply are solved one by one, and
minimax gives the earlier ones from them.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import attrgetter

import numpy as np

from symcount._contract.requests import SOLUTION, Request, SolverQuestion
from symcount._contract.solver import Solved, solved_from
from symcount._costs.table_size import positions_by_depth
from symcount._errors import NoRoom, TooLargeError
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.engine_table import answer_with_table
from symcount._questions.position_tasks import Figures, engine_for_one_task, figures_of, rounds
from symcount._rules.arrays import boards_of
from symcount._rules.keys import Keys, group_on_empty_cells
from symcount._rules.start import Move, Start
from symcount._runtime.job import Job
from symcount._runtime.resources import Resources
from symcount._tables.stores import NO_SCORE, BookStore
from symcount._views.wording import argument, count_text, size_text

# While the book is being made, each class takes a fixed amount of memory, plus an amount for each cell.
_CLASS_BYTES = 2000
_CELL_BYTES = 60

# A checkpoint keeps a position as its score and then a grade for each legal move.
_WORSE, _BEST, _FASTEST = range(3)


def opening_book(start: Start, depth: int, planner: Planner) -> BookStore:
    with planner.resources() as resources:
        _require_room(sum(positions_by_depth(start, depth)) // start.group_order, start, resources)
        plies = _classes_by_ply(start, depth, resources)
        unfinished = [position for position in plies[-1] if position.moves]
        positions = [position for ply in reversed(plies) for position in ply]
        searcher = _with_memory_set_aside(planner, _bytes(len(positions), start))
        solved = _searched(start, unfinished, resources, searcher)
        for position in positions:
            if position.marks not in solved:
                resources.report("working back to the start", len(solved), len(positions))
                solved[position.marks] = _from_its_moves(position, start, solved)
    return _store(start, depth, sorted(positions, key=lambda position: position.marks), solved)


def _classes_by_ply(start: Start, depth: int, resources: Resources) -> list[list[Start]]:
    """The least board of each class. In order of text, neighbours share much of their search."""
    plies = [[start]]
    for _ in range(depth):
        endings: dict[str, int] = {}  # by least image
        listed = sum(map(len, plies))
        for position in plies[-1]:
            resources.report("listing the positions", len(plies), depth)
            _require_room(listed + len(endings), start, resources)
            for child in map(position.after, position.moves):
                endings[start.group.least_image(child.marks)] = child.ending
        plies.append([Start(start.play, marks, ending) for marks, ending in sorted(endings.items())])
    return plies


def _bytes(classes: int, start: Start) -> int:
    return classes * (_CLASS_BYTES + _CELL_BYTES * start.rules.cells)


def _require_room(classes: int, start: Start, resources: Resources) -> None:
    needed = _bytes(classes, start)
    if not resources.has_room_for(needed):
        cause = (
            f"the book is predicted to have {count_text(classes)} classes or more ({size_text(needed)}), "
            f"and there is room for {size_text(resources.memory)}"
        )
        raise TooLargeError(NoRoom(cause), f"Try a lower {argument('max_ply')}")


def _with_memory_set_aside(planner: Planner, held: int) -> Planner:
    """The search may take only the memory that the book itself does not."""
    limit = planner.engine.memory_limit
    return Planner(replace(planner.engine, memory_limit=limit and max(limit - held, 1)), planner.deadline)


def _searched(start: Start, positions: list[Start], shown: Resources, planner: Planner) -> dict[str, Solved]:
    """Except on a cluster, the positions share one solver, and so one transposition table."""
    solved: dict[str, Solved] = {}
    if not positions:
        return solved

    def report(*_: object) -> None:
        shown.report(f"solving the positions at ply {positions[0].ply}", len(solved), len(positions))

    def solve_the_rest(solve: Callable[[Start], Solved]) -> None:
        """If a method gives up, the next one goes on from there."""
        for part in rounds(job, len(solved), len(positions)):
            found = figures_of(job, "solving", positions[part], partial(_graded, solve), attrgetter("marks"))
            for position, figures in zip(positions[part], found, strict=True):
                solved[position.marks] = _from_grades(position, figures)

    engine = replace(planner.engine, progress=report)
    with Job(engine, planner.deadline, start, method="book") as job:
        if engine.cluster:
            solve_the_rest(partial(_solved_alone, engine_for_one_task(engine, job)))
        else:
            question = SolverQuestion(lambda solver: solve_the_rest(solver.solution), times=len(positions))
            answer_with_table(Planner(engine, planner.deadline), Request(question, start, len(start.empty)))
    return solved


def _solved_alone(engine: Engine, position: Start) -> Solved:
    return Planner(engine).answer(Request(SOLUTION, position, len(position.empty)))


def _graded(solve: Callable[[Start], Solved], position: Start) -> Figures:
    score, best, fastest = solve(position)
    grades = dict.fromkeys(best, _BEST) | dict.fromkeys(fastest, _FASTEST)
    return [score, *(grades.get(move, _WORSE) for move in position.moves)]


def _from_grades(position: Start, figures: Figures) -> Solved:
    score, *grades = figures
    graded = list(zip(position.moves, grades, strict=True))
    return Solved(
        score,
        best=tuple(move for move, grade in graded if grade >= _BEST),
        fastest=tuple(move for move, grade in graded if grade == _FASTEST),
    )


def _from_its_moves(position: Start, start: Start, solved: dict[str, Solved]) -> Solved:
    least = start.group.least_image
    flip = position.flip(0)
    after = {move: solved[least(position.after(move).marks)].score for move in position.moves}
    score = max((flip * each for each in after.values()), default=position.score(0, position.ending))
    return solved_from(position, score, after)


def _store(start: Start, depth: int, positions: list[Start], solved: dict[str, Solved]) -> BookStore:
    group = group_on_empty_cells(start)
    place = {cell: i for i, cell in enumerate(start.empty)}
    boards = boards_of("".join(position.marks for position in positions), start.rules.cells)
    # As [class, mark, empty cell]. A bound is stored like the score of the position after the move, so it
    # is for the player who is next there.
    bounds = np.full((len(positions), len(start.puts(0)), len(place)), NO_SCORE, np.int16)
    for row, position in enumerate(positions):
        for move in position.moves:
            cell, mark = position.cell_and_mark(move)
            most = _upper_bound(move, solved[position.marks])
            bounds[row, position.puts(0).index(mark), place[cell]] = position.flip(0) * most
    scores = np.array([solved[position.marks].score for position in positions], np.int16)
    return BookStore(group, Keys(group).least(boards[:, list(place)]), scores, depth, bounds=bounds)


def _upper_bound(move: Move, solved: Solved) -> int:
    """The most that the move can score, which is stored because its real score is not known.

    A fastest move gets the position's own score. Another best move gets less, but keeps the sign. A mistake
    gets a lower sign. So a look-up tells the three apart just as it does with real scores.
    """
    if move in solved.fastest:
        return solved.score
    return solved.score - 1 if move in solved.best else min(solved.score - 1, 0)
