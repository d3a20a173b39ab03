"""Counts of games: the mean over independent populations, with an interval from their spread.

The spread can be trusted only while many populations share the weight. Past the depth at which they
die out, or a few carry the weight, an upper end allows for the most that the rules do: that every game
which is still running, seen or not, goes on for as long as any game can.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal, localcontext
from functools import partial
from itertools import islice, pairwise
from math import exp, prod

import numpy as np

from symcount._arithmetic.bit_squares import transpose_squares
from symcount._costs.table_size import moves_at
from symcount._methods.sampling import lanes
from symcount._methods.sampling.batches import Plan, Randomness, check_room, parts, run_batches
from symcount._methods.sampling.board import FlatBoard, flat_board, possible_endings, sequences_without_wins
from symcount._methods.sampling.intervals import (
    WORKING,
    Interval,
    Sequences,
    most_unseen,
    point_interval,
    rounded,
    student_quantile,
)
from symcount._methods.sampling.longest import longest_without_a_line
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.tasks import Array, stop_if_abandoned

_POPULATIONS = 32
# A standard error above this share of the mean shows that a few populations carry the weight.
_TRUSTED_ERROR = 0.15
_NONE = Decimal(0)


class _Mean:
    """One figure over the populations, in constant space."""

    def __init__(self) -> None:
        self.count, self._sum, self._squares = 0, _NONE, _NONE

    def add(self, figure: Decimal) -> None:
        self.count += 1
        self._sum += figure
        self._squares += figure * figure

    @property
    def value(self) -> Decimal:
        return self._sum / self.count if self._sum else _NONE

    @property
    def error(self) -> float:
        """The standard error as a share of the mean: 1 when one population, or none, has any weight."""
        if not self._sum:
            return 1.0
        variance = (self.count * self._squares / self._sum**2 - 1) / (self.count - 1)
        return float(max(variance, _NONE).sqrt())

    def interval(self, plan: Plan, unseen: Decimal, most: Decimal) -> Interval:
        """Skewed as the estimates are: the lower end is a gamma distribution's, the upper a log-normal's.

        The upper end also allows for what may have gone `unseen`, up to the `most` that there can be.
        """
        reach = student_quantile(plan.confidence, self.count - 1) * self.error
        slack = most_unseen(plan.confidence) / plan.samples  # populations may all agree by chance
        low = max(1 - self.error**2 / 9 - reach / 3, 0) ** 3 * exp(-slack)
        high = Decimal.from_float(reach + slack).exp()
        value = min(self.value, most)
        return rounded(value, value * Decimal.from_float(low), min(value * high + unseen, most))


class _Means:
    def __init__(self, start: Start, populations: Iterable[Sequence[int]]) -> None:
        depths, kinds = range(len(start.empty) + 1), start.rules.endings[1:]
        self.by_line = [{ending: _Mean() for ending in kinds} for _ in depths]
        self.line_free, self.reached = ([_Mean() for _ in depths] for _ in range(2))
        self.wins: dict[str | None, _Mean] = {"X": _Mean(), "O": _Mean()}
        self.total = _Mean()
        for size, *figures in populations:
            running, wins, moves = Decimal(1), dict.fromkeys(self.wins, _NONE), iter(figures)
            for depth in depths[1:]:
                *ended, running = [running * count / size for count in islice(moves, len(kinds) + 1)]
                for ending, games in zip(kinds, ended, strict=True):
                    self.by_line[depth][ending].add(games)
                    wins[start.outcome(depth, ending)] += games
                self.line_free[depth].add(running)
                self.reached[depth].add(sum(ended, running))
            for player, count in wins.items():
                self.wins[player].add(count)
            self.total.add(sum(wins.values(), running))


def games(start: Start, plan: Plan, job: Job) -> Sequences:
    last, endings = len(start.empty), possible_endings(start)
    reached = list(map(point_interval, sequences_without_wins(start, min(endings, default=last))))
    if not endings:
        return Sequences([{}] * (last + 1), reached, reached, {}, total=reached[-1])

    board = flat_board(start)
    populations = max(min(_POPULATIONS, plan.samples), parts(plan.samples, largest_population(board)))
    check_room(job, population_bytes(board, parts(plan.samples, populations)))
    with localcontext(WORKING):
        means = _Means(start, run_batches(job, plan, populations, partial(follow_population, board)))
        return _with_intervals(start, plan, means, endings, reached)


def _with_intervals(
    start: Start, plan: Plan, means: _Means, endings: dict[int, list[int]], known: list[Interval]
) -> Sequences:
    """`known` holds the exact counts of the sequences that reach each depth, up to the earliest line."""
    last, longest = len(start.empty), longest_without_a_line(start)
    moves = [moves_at(start, depth) for depth in range(last)]
    line_free, reached = known[:-1], list(known)
    won: list[dict[str | None, Interval]] = [{}] * len(line_free)
    unseen_wins = {start.outcome(depth, ending): _NONE for depth in endings for ending in endings[depth]}

    def add_row(depth: int, unseen_by_line: dict[int, Decimal], unseen_line_free: Decimal) -> None:
        most = line_free[-1].high * moves[depth - 1]
        if depth == len(reached):
            reached.append(means.reached[depth].interval(plan, sum(unseen_by_line.values(), _NONE), most))
        won.append(
            {
                start.outcome(depth, ending): means.by_line[depth][ending].interval(
                    plan, unseen_by_line[ending], most
                )
                for ending in endings.get(depth, ())
            }
        )
        line_free.append(
            means.line_free[depth].interval(plan, unseen_line_free, most if depth <= longest else _NONE)
        )

    # Gravity can thin a population while its count is still known.
    error = means.line_free[len(won) - 1].error if len(won) > 1 else 0.0
    while error <= _TRUSTED_ERROR and (depth := len(won)) <= last:
        # Related boards are worth fewer than their number, and the error so far says how many.
        share = most_unseen(plan.confidence) * max(1 / plan.samples, error**2)
        unseen = line_free[-1].high * moves[depth - 1] * Decimal.from_float(share)
        error = means.line_free[depth].error
        missed = {
            kind: _NONE if means.by_line[depth][kind].value else unseen for kind in endings.get(depth, ())
        }
        add_row(depth, missed, unseen if error > _TRUSTED_ERROR else _NONE)
        for ending, games in missed.items():
            unseen_wins[start.outcome(depth, ending)] += games

    thin_from = len(won) - 1
    left = line_free[-1].high if error > _TRUSTED_ERROR else _NONE
    beyond = left * prod(moves[thin_from : longest + 1])
    for depth in range(thin_from + 1, last + 1):
        most = line_free[-1].high * moves[depth - 1]
        add_row(depth, dict.fromkeys(means.by_line[depth], most), most)

    most = known[-1].high * prod(moves[len(known) - 1 : longest + 1])
    wins = {
        player: means.wins[player].interval(plan, unseen + (beyond if thin_from < last else 0), most)
        for player, unseen in unseen_wins.items()
    }
    total = means.total.interval(plan, beyond, most)
    too_thin = means.total.error > _TRUSTED_ERROR or beyond > total.value
    return Sequences(won, line_free, reached, wins, total, thin_from if too_thin else None)


# One population of running games, taken from the start to the full board.
#
# At each ply it stands for all the running sequences alike. Its mean number of moves that make no line is
# therefore the factor by which their count grows, and the product of those means is an unbiased estimate
# of the count. Moves that make a line are counted, and never played.
#
# Without gravity or `exact`, all line-free boards of one ply are reached by equally many sequences. So
# the boards can also be mixed, which lets a crowded board find the rare arrangements that leave room to go
# on.

_LARGEST = 1 << 14
_MOST_EXCHANGES = 600
# Where every cell is on many lines, the exchanges of one ply read no more rows than this.
_MOST_ROWS_READ = 1 << 17
# About the word operations that a kernel does in a quarter of a second.
_KERNEL_WORK = 1 << 28


def largest_population(board: FlatBoard) -> int:
    return min(_LARGEST, lanes.LANES * parts(_KERNEL_WORK, 1 + 4 * len(board.lines.items)))


def population_bytes(board: FlatBoard, size: int) -> int:
    """Six planes of bits, and the random words for one ply."""
    return 8 * (parts(size, lanes.LANES) * (6 * lanes.rows_for(board.cells) + _MOST_EXCHANGES) + size)


def follow_population(board: FlatBoard, size: int, randomness: Randomness) -> list[int]:
    """The size, and then for each depth the population's moves that make each kind of line, and none."""
    words, rows = parts(size, lanes.LANES), lanes.rows_for(board.cells)
    marks, children = np.zeros((2, rows, 2 * words), np.int64)
    marks[: board.cells] = -np.repeat(board.owned, words, axis=1).astype(np.int64)
    safe = np.empty((len(board.sides[0]), rows, words), np.int64)
    living = _first_boards(size, words)

    figures = [size]
    for sides, exchanges in zip(board.sides, _exchanges(board), strict=True):
        stop_if_abandoned()
        if exchanges:
            random = randomness.words(exchanges, words + 2)
            lanes.mix(marks, board.empty, *board.lines, *board.through, board.counts, random)
        by_side = [_sort_moves(board, marks, living, *each) for each in zip(sides, safe, strict=True)]
        left = [*map(sum, zip(*by_side, strict=True)), 0]
        figures += (before - after for before, after in pairwise(left))
        if not (safe_moves := figures[-1]):
            break
        for plane in marks, *safe:
            transpose_squares(plane)
        lanes.breed(
            marks, sides[0], safe.reshape(-1, words), safe_moves, randomness.words(size + 1), children
        )
        marks, children = children, marks
        transpose_squares(marks)
    return figures + [0] * (1 + (1 + len(board.by_ending)) * len(board.empty) - len(figures))


def _sort_moves(board: FlatBoard, marks: Array, living: Array, side: int, safe: Array) -> list[int]:
    """How many moves are legal, and how many are left after those of each kind of line. They go in `safe`."""
    left = [lanes.list_moves(marks, living, board.empty, board.below, safe)]
    for begin, end in board.by_ending:
        some = slice(begin, (end if board.counts[side] else begin) + 1)
        lines = board.lines.starts[some], board.lines.items, board.ends.starts[some], board.ends.items
        left.append(lanes.strike_moves(marks, side, *lines, safe))
    return left


def _first_boards(size: int, words: int) -> Array:
    """A row in which `size` boards are set. Board (lane, word) is number `lane * words + word`."""
    return np.array([(1 << parts(size - word, words)) - 1 for word in range(words)], np.uint64).view(np.int64)


def _exchanges(board: FlatBoard) -> list[int]:
    """How much to mix at each depth: mostly when the board is crowded.

    It is fixed beforehand, because to adapt it to the population would bias the estimate.
    """
    empty = len(board.empty)
    if not board.can_mix:
        return [0] * empty
    lengths = np.diff(board.lines.starts).astype(np.int64)
    rows_read = parts(2 * int(lengths @ lengths), empty)
    most = min(_MOST_EXCHANGES, 12 * empty, _MOST_ROWS_READ // rows_read)
    return [most * depth**4 // empty**4 for depth in range(empty)]
