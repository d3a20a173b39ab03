"""Each question, from the line-free boards that each term of Burnside's sum fixes."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from operator import ge

from symcount._arithmetic.burnside import mean_rows, terms_of
from symcount._arithmetic.line_free import fills_from, games_from, odds_from
from symcount._contract.requests import Request
from symcount._contract.rows import FillRow, Row, finished
from symcount._methods.transfer.forecast import units_to_fix
from symcount._methods.transfer.pieces import LinePiece, UnitLines
from symcount._methods.transfer.sweep import Totals, count_boards
from symcount._rules.start import Start
from symcount._rules.symmetry import Permutation, cycles
from symcount._runtime.job import Job
from symcount._runtime.tasks import Result, Task

Sums = Counter[tuple[int, int]]


def games(request: Request[list[Row]], job: Job) -> list[Row]:
    _, start, depth, up_to = request
    if start.ending:
        return finished(start, depth)
    terms, fixed, shared = terms_of(start, up_to), [], start.rules.pieces != "own"
    wanted = [(t, 0) for t in range(depth + 1)] if shared else start.most_marks[: depth + 1]
    totals = wanted if shared else sorted({*wanted, *((b, a) for a, b in wanted)})
    for term, symmetry in enumerate(terms):
        # A symmetry fixes a sequence only if it fixes each of its cells.
        cells: list[tuple[int, ...]] = [(cell,) for cell in start.empty if symmetry[cell] == cell]
        board = UnitLines(start, cells, start.sides, max(start.most_marks[depth]))
        boards = _count(f"{term}", board, False, totals, job)
        line_free = [boards[a, b] + (boards[b, a] if shared and a else 0) for a, b in wanted]
        fixed.append(games_from(start, line_free, len(cells)))
    return [Row(*row) for row in mean_rows(list(terms.values()), fixed)]


def odds(request: Request[list[Row]], job: Job) -> list[Row]:
    return odds_from(request.start, games(request, job))


def fills(request: Request[list[FillRow]], job: Job) -> list[FillRow]:
    _, start, cells, up_to = request
    terms, fixed = terms_of(start, up_to), []
    totals = [(xs, cells - xs) for xs in range(cells + 1)]
    for term, symmetry in enumerate(terms):
        neither, no_x, no_o, boards = fill_sums(
            start,
            symmetry,
            lambda name, board: _count(f"{term}-{name}", board, True, totals, job),  # noqa: B023
        )
        fixed.append(
            [
                fills_from(boards=boards[at], no_x=no_x[at], no_o=no_o[at], neither=neither[at])
                for at in totals
            ]
        )
    return [FillRow(*row) for row in mean_rows(list(terms.values()), fixed)]


def fill_sums(
    start: Start, symmetry: Permutation, sums_of: Callable[[str, UnitLines], Sums]
) -> Iterator[Sums]:
    """For the fills with no line at all, with none of X's, with none of O's, and for all fills."""
    units = [cycle for cycle in cycles(symmetry) if cycle[0] in start.empty]
    board = partial(UnitLines, start, units, most_marks=len(start.empty))
    yield sums_of("neither", board(("X", "O")))
    yield (no_x := sums_of("no-x", board(("X", None))))
    if start.open_lines("X") == start.open_lines("O"):
        yield Counter({(b, a): count for (a, b), count in no_x.items()})
    else:
        yield sums_of("no-o", board((None, "O")))
    yield sums_of("all", board((None, None)))


def add_up_pieces(
    name: str,
    board: UnitLines,
    full: bool,
    keys: Totals,
    figures: Callable[[LinePiece], Result],
    run: Callable[[str, list[Task]], list[Result]],
) -> Sums:
    """`figures` gives one for each key. To exchange the players turns a key round."""
    pieces = list(board.pieces(full, units_to_fix(board, full)))
    tasks = [Task(f"{name}-{_digest(piece)}", partial(figures, piece)) for piece, *_ in pieces]
    sums = Sums()
    for (_, weight, exchanged), result in zip(pieces, run("sweeping", tasks), strict=True):
        for (a, b), figure in zip(keys, result.figures, strict=True):
            sums[a, b] += weight * figure
            sums[b, a] += exchanged * figure
    return sums


def _count(name: str, board: UnitLines, full: bool, totals: Totals, job: Job) -> Sums:
    has_room = partial(ge, job.task_memory) if job.engine.cluster else job.has_room_for
    count = partial(count_boards, totals=totals, shared=board.start.rules.pieces != "own", has_room=has_room)
    return add_up_pieces(name, board, full, totals, count, job.run_in_turn)


def _digest(piece: LinePiece) -> str:
    """So that saved work is used only for the very piece that made it."""
    import hashlib

    fields = ", ".join(f"{name}={value}" for name, value in piece._asdict().items())
    return hashlib.sha256(f"Piece({fields})".encode()).hexdigest()[:32]
