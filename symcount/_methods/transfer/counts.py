"""Answers each question from the line-free boards that each term of Burnside's sum fixes."""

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

Sums = Counter[tuple[int, int]]  # boards, by the first player's marks and the second's


def games(request: Request[list[Row]], job: Job) -> list[Row]:
    _, start, depth, up_to = request
    if start.ending:
        return finished(start, depth)
    # A board's *total* is the pair (the first player's marks, the second's), and each ply has one total. With
    # shared pieces, all the marks count as the first player's.
    shared = start.rules.pieces != "own"
    by_ply = [(t, 0) for t in range(depth + 1)] if shared else start.most_marks[: depth + 1]
    # A task may also stand for the same boards with the players exchanged, so those totals are needed too.
    totals = by_ply if shared else sorted({*by_ply, *((b, a) for a, b in by_ply)})
    terms = terms_of(start, up_to)
    fixed = []
    for term, symmetry in enumerate(terms):
        # A symmetry fixes a sequence only if it fixes each of its cells.
        units: list[tuple[int, ...]] = [(cell,) for cell in start.empty if symmetry[cell] == cell]
        board = UnitLines(start, units, start.sides, max(start.most_marks[depth]))
        boards = _count(f"{term}", board, full=False, totals=totals, job=job)
        line_free = [boards[total] for total in by_ply]
        if shared:  # the exchanged boards have been filed under the second player
            for t in range(1, depth + 1):
                line_free[t] += boards[0, t]
        fixed.append(games_from(start, line_free, len(units)))
    return [Row(*row) for row in mean_rows(list(terms.values()), fixed)]


def odds(request: Request[list[Row]], job: Job) -> list[Row]:
    return odds_from(request.start, games(request, job))


def fills(request: Request[list[FillRow]], job: Job) -> list[FillRow]:
    _, start, cells, up_to = request
    totals = [(xs, cells - xs) for xs in range(cells + 1)]

    def fixed_by(term: int, symmetry: Permutation) -> list[FillRow]:
        def count(name: str, board: UnitLines) -> Sums:
            return _count(f"{term}-{name}", board, full=True, totals=totals, job=job)

        neither, no_x, no_o, boards = fill_sums(start, symmetry, count)
        return [fills_from(boards=boards[t], no_x=no_x[t], no_o=no_o[t], neither=neither[t]) for t in totals]

    terms = terms_of(start, up_to)
    fixed = [fixed_by(term, symmetry) for term, symmetry in enumerate(terms)]
    return [FillRow(*row) for row in mean_rows(list(terms.values()), fixed)]


def fill_sums(
    start: Start, symmetry: Permutation, sums_of: Callable[[str, UnitLines], Sums]
) -> Iterator[Sums]:
    """Four counts of the fills that the symmetry fixes: those with no line at all, those with no line of X's,
    those with none of O's, and all of them. `sums_of` makes one count, under a name for its tasks."""
    units = [cycle for cycle in cycles(symmetry) if cycle[0] in start.empty]
    board = partial(UnitLines, start, units, most_marks=len(start.empty))
    yield sums_of("neither", board(("X", "O")))
    no_x = sums_of("no-x", board(("X", None)))
    yield no_x
    if start.open_lines("X") == start.open_lines("O"):
        yield Counter({(b, a): count for (a, b), count in no_x.items()})
    else:
        yield sums_of("no-o", board((None, "O")))
    yield sums_of("all", board((None, None)))


def add_up_pieces(
    name: str,
    board: UnitLines,
    full: bool,
    totals: Totals,
    count_piece: Callable[[LinePiece], Result],
    run: Callable[[str, list[Task]], list[Result]],
) -> Sums:
    """Cuts a count into pieces, and runs a task for each. `count_piece` gives a figure for each total."""
    pieces = list(board.pieces(full, units_to_fix(board, full)))
    tasks = [Task(f"{name}-{_digest(piece)}", partial(count_piece, piece)) for piece, _, _ in pieces]
    sums = Sums()
    for (_, weight, exchanged_weight), result in zip(pieces, run("sweeping", tasks), strict=True):
        for (a, b), figure in zip(totals, result.figures, strict=True):
            sums[a, b] += weight * figure
            sums[b, a] += exchanged_weight * figure
    return sums


def _count(name: str, board: UnitLines, full: bool, totals: Totals, job: Job) -> Sums:
    # A job cannot be sent to a cluster's worker, so a task there gets a fixed amount of memory. It has room
    # if `task_memory >= needed`.
    has_room = partial(ge, job.task_memory) if job.engine.cluster else job.has_room_for
    count = partial(count_boards, totals=totals, shared=board.start.rules.pieces != "own", has_room=has_room)
    return add_up_pieces(name, board, full, totals, count, job.run_in_turn)


def _digest(piece: LinePiece) -> str:
    """So that saved work is used only for the piece that made it. Checkpoints rely on this exact text."""
    import hashlib

    text = f"Piece(lines={piece.lines}, sizes={piece.sizes}, full={piece.full}, given={piece.given})"
    return hashlib.sha256(text.encode()).hexdigest()[:32]
