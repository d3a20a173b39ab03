"""Counts of games: the mean over independent populations, with an interval from their spread.

The spread can be trusted only while many populations share the weight. Past the depth at which they
die out, or a few carry the weight, the sample is *thin*. From there on, the upper end of an interval assumes
the worst: that every game which is still running, seen or not, goes on for as long as the rules allow.
"""

from collections.abc import Iterable, Sequence
from decimal import Decimal, localcontext
from functools import partial
from itertools import islice
from math import exp, prod

from symcount._costs.table_size import moves_at
from symcount._methods.sampling.batches import Plan, check_room, parts, run_batches
from symcount._methods.sampling.board import flat_board, possible_endings, sequences_without_wins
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
from symcount._methods.sampling.population import follow_population, largest_population, population_bytes
from symcount._rules.start import Start
from symcount._runtime.job import Job

_POPULATIONS = 32
# A standard error above this share of the mean shows that a few populations carry the weight.
_TRUSTED_ERROR = 0.15
_NO_GAMES = Decimal(0)


class _Mean:
    """One figure over the populations, in constant space."""

    def __init__(self) -> None:
        self.count = 0
        self._sum = self._squares = _NO_GAMES

    def add(self, figure: Decimal) -> None:
        self.count += 1
        self._sum += figure
        self._squares += figure * figure

    @property
    def value(self) -> Decimal:
        return self._sum / self.count if self._sum else _NO_GAMES

    @property
    def error(self) -> float:
        """The standard error as a share of the mean: 1 when one population, or none, has any weight."""
        if not self._sum:
            return 1.0
        variance = (self.count * self._squares / self._sum**2 - 1) / (self.count - 1)
        return float(max(variance, _NO_GAMES).sqrt())

    def interval(self, plan: Plan, unseen: Decimal, most: Decimal) -> Interval:
        """The estimates are skewed, so the interval is too. Each end is the mean times a factor.

        The lower factor is a quantile of a gamma distribution, by Wilson and Hilferty's cube-root formula.
        The upper factor is a quantile of a log-normal distribution.

        The upper end also allows for what may have gone `unseen`, up to the `most` that there can be.
        """
        half_width = student_quantile(plan.confidence, self.count - 1) * self.error
        slack = most_unseen(plan.confidence) / plan.samples  # populations may all agree by chance
        low = max(1 - self.error**2 / 9 - half_width / 3, 0) ** 3 * exp(-slack)
        high = Decimal.from_float(half_width + slack).exp()
        value = min(self.value, most)
        return rounded(value, value * Decimal.from_float(low), min(value * high + unseen, most))


class _Means:
    """The `_Mean` of every figure of `Sequences`, from what `follow_population` returns."""

    def __init__(self, start: Start, populations: Iterable[Sequence[int]]) -> None:
        depths = range(len(start.empty) + 1)
        kinds = start.rules.endings[1:]
        self.by_line = [{ending: _Mean() for ending in kinds} for _ in depths]
        self.line_free = [_Mean() for _ in depths]
        self.reached = [_Mean() for _ in depths]
        self.wins: dict[str | None, _Mean] = {"X": _Mean(), "O": _Mean()}
        self.total = _Mean()
        for size, *figures in populations:
            running = Decimal(1)
            wins = dict.fromkeys(self.wins, _NO_GAMES)
            moves = iter(figures)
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
    last = len(start.empty)
    endings = possible_endings(start)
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
    last = len(start.empty)
    longest = longest_without_a_line(start)
    moves = [moves_at(start, depth) for depth in range(last)]  # the most that a position can have
    line_free, reached = known[:-1], list(known)
    by_line: list[dict[str | None, Interval]] = [{}] * len(line_free)
    unseen_wins = {start.outcome(depth, ending): _NO_GAMES for depth in endings for ending in endings[depth]}

    def most_sequences(depth: int) -> Decimal:
        """The most that can reach this depth, which is that of the next row to be added."""
        return line_free[-1].high * moves[depth - 1]

    def add_row(depth: int, unseen_by_line: dict[int, Decimal], unseen_line_free: Decimal) -> None:
        most = most_sequences(depth)
        if depth == len(reached):
            reached.append(means.reached[depth].interval(plan, sum(unseen_by_line.values(), _NO_GAMES), most))
        by_winner = {}
        for ending in endings.get(depth, ()):
            mean = means.by_line[depth][ending]
            by_winner[start.outcome(depth, ending)] = mean.interval(plan, unseen_by_line[ending], most)
        by_line.append(by_winner)
        most_running = most if depth <= longest else _NO_GAMES
        line_free.append(means.line_free[depth].interval(plan, unseen_line_free, most_running))

    # The rows up to the first thin one. Gravity can thin a population while its count is still known.
    error = means.line_free[len(by_line) - 1].error if len(by_line) > 1 else 0.0
    while error <= _TRUSTED_ERROR and (depth := len(by_line)) <= last:
        # The share of the sequences that the sample could have missed. Boards with a common ancestor are
        # worth fewer than their number, and the error so far says how many.
        share = most_unseen(plan.confidence) * max(1 / plan.samples, error**2)
        unseen = most_sequences(depth) * Decimal.from_float(share)
        error = means.line_free[depth].error
        missed = {
            kind: _NO_GAMES if means.by_line[depth][kind].value else unseen for kind in endings.get(depth, ())
        }
        add_row(depth, missed, unseen if error > _TRUSTED_ERROR else _NO_GAMES)
        for ending, games in missed.items():
            unseen_wins[start.outcome(depth, ending)] += games

    # The rows after that, where anything that the rules allow may have gone unseen.
    thin_from = len(by_line) - 1
    running_when_thin = line_free[-1].high if error > _TRUSTED_ERROR else _NO_GAMES
    unseen_games = running_when_thin * prod(moves[thin_from : longest + 1])
    for depth in range(thin_from + 1, last + 1):
        most = most_sequences(depth)
        add_row(depth, dict.fromkeys(means.by_line[depth], most), most)

    # The totals.
    most_games = known[-1].high * prod(moves[len(known) - 1 : longest + 1])
    unseen_late_wins = unseen_games if thin_from < last else _NO_GAMES
    wins = {
        player: means.wins[player].interval(plan, unseen + unseen_late_wins, most_games)
        for player, unseen in unseen_wins.items()
    }
    total = means.total.interval(plan, unseen_games, most_games)
    too_thin = means.total.error > _TRUSTED_ERROR or unseen_games > total.value
    return Sequences(by_line, line_free, reached, wins, total, thin_from if too_thin else None)
