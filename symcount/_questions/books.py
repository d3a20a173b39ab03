"""Opening books: the positions at the last ply are solved one by one, and the earlier ones follow."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from symcount._contract.requests import SOLUTION, Request, SolverQuestion
from symcount._contract.solver import Solved
from symcount._costs.table_size import positions_by_depth
from symcount._errors import NoRoom, TooLargeError
from symcount._planner.engine import Engine
from symcount._planner.planner import Planner
from symcount._questions.tables import inquire
from symcount._rules.arrays import boards_of
from symcount._rules.keys import Keys, group_on_empty_cells
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.resources import Resources
from symcount._runtime.tasks import Result, Task
from symcount._tables.stores import NO_SCORE, BookStore
from symcount._views.wording import argument, count_text, size_text
from symcount._walks.scored import solved_from

_CLASS_BYTES, _CELL_BYTES = 2000, 60  # while the book is being made


def opening_book(start: Start, depth: int, planner: Planner) -> BookStore:
    with planner.resources() as resources:
        _require_room(sum(positions_by_depth(start, depth)) // start.group_order, start, resources)
        plies = _classes_by_ply(start, depth, resources)
        unfinished = [position for position in plies[-1] if position.moves]
        positions = [position for ply in reversed(plies) for position in ply]
        solved = _searched(start, unfinished, resources, _leaving(_bytes(len(positions), start), planner))
        for position in positions:
            if position.marks not in solved:
                resources.report("working back to the start", len(solved), len(positions))
                solved[position.marks] = _from_its_moves(position, start, solved)
    return _store(start, depth, sorted(positions, key=lambda position: position.marks), solved)


def _classes_by_ply(start: Start, depth: int, resources: Resources) -> list[list[Start]]:
    """The least board of each class. In order of text, neighbours share much of their search."""
    plies = [[start]]
    for _ in range(depth):
        endings, listed = dict[str, int](), sum(map(len, plies))
        for position in plies[-1]:
            resources.report("listing the positions", len(plies), depth)
            _require_room(listed + len(endings), start, resources)
            for child in map(position.after, position.moves):
                endings[start.group.least_image(child.marks)] = child.ending
        plies.append([Start(start.play, *each) for each in sorted(endings.items())])
    return plies


def _bytes(classes: int, start: Start) -> int:
    return classes * (_CLASS_BYTES + _CELL_BYTES * start.rules.cells)


def _require_room(classes: int, start: Start, resources: Resources) -> None:
    if not resources.has_room_for(needed := _bytes(classes, start)):
        cause = (
            f"the book is predicted to have {count_text(classes)} classes or more ({size_text(needed)}), "
            f"and there is room for {size_text(resources.memory)}"
        )
        raise TooLargeError(NoRoom(cause), f"Try a lower {argument('max_ply')}")


def _leaving(held: int, planner: Planner) -> Planner:
    """The search may take only the memory that the book itself does not."""
    limit = planner.engine.memory_limit
    return Planner(replace(planner.engine, memory_limit=limit and max(limit - held, 1)), planner.deadline)


def _searched(start: Start, positions: list[Start], shown: Resources, planner: Planner) -> dict[str, Solved]:
    """Each position is a task, so a checkpoint keeps its answer. Here they share one solver, and so its
    transposition table. On a cluster each has its own."""
    solved: dict[str, Solved] = {}
    if not positions:
        return solved

    def report(*_: object) -> None:
        shown.report(f"solving the positions at ply {positions[0].ply}", len(solved), len(positions))

    def run(solve: Callable[[Start], Solved], at_once: int = 1) -> None:
        for first in range(len(solved), len(positions), at_once):
            part = positions[first : first + at_once]
            tasks = [Task(_name(position), partial(_figures, solve, position)) for position in part]
            for position, result in zip(part, job.run_in_turn("solving", tasks), strict=True):
                solved[position.marks] = _solved(position, result.figures)

    engine = replace(planner.engine, progress=report)
    with Job(engine, planner.deadline, start, method="book") as job:
        if engine.cluster:
            alone = Engine(
                engine.method, threads=1, memory_limit=job.task_memory, time_limit=engine.time_limit
            )
            run(partial(_solved_alone, alone), at_once=32 * job.cores)
        else:
            inquiry = SolverQuestion(lambda solver: run(solver.solution), times=len(positions))
            inquire(Planner(engine, planner.deadline), Request(inquiry, start, len(start.empty)))
    return solved


def _solved_alone(engine: Engine, position: Start) -> Solved:
    return Planner(engine).answer(Request(SOLUTION, position, len(position.empty)))


def _name(position: Start) -> str:
    return hashlib.sha256(position.marks.encode()).hexdigest()


def _figures(solve: Callable[[Start], Solved], position: Start) -> Result:
    """The score, then for each legal move 2 if it is a fastest one, 1 if it is another best one, or 0."""
    score, best, fastest = solve(position)
    return Result([score, *((move in best) + (move in fastest) for move in position.moves)])


def _solved(position: Start, figures: Sequence[int]) -> Solved:
    score, *grades = figures
    graded = list(zip(position.moves, grades, strict=True))
    return Solved(score, *(tuple(move for move, grade in graded if grade >= least) for least in (1, 2)))


def _from_its_moves(position: Start, start: Start, solved: dict[str, Solved]) -> Solved:
    least, flip = start.group.least_image, position.flip(0)
    after = {move: solved[least(position.after(move).marks)].score for move in position.moves}
    score = max((flip * each for each in after.values()), default=position.score(0, position.ending))
    return solved_from(position, score, after)


def _store(start: Start, depth: int, positions: list[Start], solved: dict[str, Solved]) -> BookStore:
    group, place = group_on_empty_cells(start), {cell: i for i, cell in enumerate(start.empty)}
    boards = boards_of("".join(position.marks for position in positions), start.rules.cells)
    bounds = np.full((len(positions), len(start.puts(0)), len(place)), NO_SCORE, np.int16)
    for row, position in enumerate(positions):
        score, best, fastest = solved[position.marks]
        for move in position.moves:
            cell, mark = position.cell_and_mark(move)
            most = score if move in fastest else score - 1 if move in best else min(score - 1, 0)
            bounds[row, position.puts(0).index(mark), place[cell]] = position.flip(0) * most
    scores = np.array([solved[position.marks].score for position in positions], np.int16)
    return BookStore(group, Keys(group).least(boards[:, list(place)]), scores, depth, bounds=bounds)
