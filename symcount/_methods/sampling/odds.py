"""Random play: plays whole games, and counts where they end.

Each side has a counter for each line, and several counters share a word:

    word:  | top bit, count | top bit, count | ... |

A counter starts as far below its top bit as the line has cells to go. So a move is a few additions, and one
mask shows whether it made a line. Under `exact`, a mark on one of a line's ends takes one away.
"""

from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from symcount._errors import self_check
from symcount._methods.sampling.batches import Plan, Randomness, check_room, parts, run_batches, summed
from symcount._methods.sampling.board import flat, possible_endings, sides_by_depth
from symcount._methods.sampling.intervals import ONE, Interval, Sequences, frequency
from symcount._rules.rules import WINNING_LINE, Line
from symcount._rules.start import Start
from symcount._runtime.job import Job
from symcount._runtime.kernels import kernel
from symcount._runtime.tasks import Array, stop_if_abandoned

# Work is counted in visits to a cell or a line, as if every game filled the board.
_BATCH_WORK = 1 << 25
_CELL_WORK = 8
DRAWN_AT_ONCE = 1 << 14  # random words
EITHER = 2  # in place of a side: the move may put either mark


def odds(start: Start, plan: Plan, job: Job) -> Sequences:
    last = len(start.empty)
    endings = possible_endings(start)
    ended: dict[tuple[int, int], int] = {}  # games, by depth and kind of line
    if endings:
        playout = playout_of(start)
        check_room(job, 8 * (DRAWN_AT_ONCE + len(playout.counters)))
        work = sum(len(line.cells) for line in start.rules.ending_lines) + _CELL_WORK * last
        batches = parts(plan.samples, parts(_BATCH_WORK, work))
        *ends, full = summed(
            run_batches(job, plan, batches, partial(play_games, playout, start.rules.endings))
        )
        # `ends` has a run of `last + 1` depths for each kind of line, as `_play` shows.
        ended = {(t, ending): ends[(ending - 1) * (last + 1) + t] for t in endings for ending in endings[t]}
        self_check(sum(ended.values()) + full == plan.samples, "every game ends once")

    def chance(hits: int) -> Interval:
        return frequency(hits, plan.samples, plan.confidence)

    by_line: list[dict[str | None, Interval]] = [{} for _ in range(last + 1)]
    line_free = [ONE] * (last + 1)
    running = plan.samples
    wins = Counter[str | None]()
    for (depth, ending), games in ended.items():
        running -= games
        wins[start.outcome(depth, ending)] += games
        by_line[depth][start.outcome(depth, ending)] = chance(games)
        line_free[depth:] = [chance(running)] * (last + 1 - depth)
    chances = {player: chance(games) for player, games in wins.items()}
    return Sequences(by_line, line_free, [ONE, *line_free[:-1]], chances, total=ONE)


class Playout(NamedTuple):
    """The first arguments of the kernels that play, here and in `positions.py`."""

    legal: Array  # the cells that can be played at the start
    above: Array  # for each cell, the one that a mark there makes legal, or -1
    sides: Array  # for each depth, the one that a move puts, or EITHER
    counters: Array  # the first side's words, then the second's
    winning_words: int  # of each side. Those of the losing lines follow
    top_bits: int  # of all the counters in a word
    starts: Array  # a mark on `cell` adds steps[i] to word words[i], for i in starts[cell]:starts[cell + 1]
    words: Array
    steps: Array


def playout_of(start: Start) -> Playout:
    """For a start that has moves."""
    rules = start.rules
    top = 1 << max((len(line.cells) + len(line.ends) for line in rules.ending_lines), default=0).bit_length()
    width = top.bit_length()
    per_word = 63 // width

    counters: list[list[int]] = [[], []]
    steps: list[Counter[int]] = [Counter() for _ in start.marks]
    last_words = {}
    for ending in rules.endings[1:]:
        lines = sorted(
            (line for line in rules.ending_lines if line.ending == ending), key=_along_its_direction
        )
        for number, (cells, ends, _) in enumerate(lines):
            shift = number % per_word * width
            if not shift:
                counters[0].append(0)
                counters[1].append(0)
            changes = dict.fromkeys(cells, 1) | dict.fromkeys(ends, -1)
            for mark, own in zip(start.sides, counters, strict=True):
                # A side whose lines do not count starts too low to reach the top bit.
                count = top - len(cells) if mark in rules.marks_that_count else len(ends)
                count += sum(change for cell, change in changes.items() if start.marks[cell] == mark)
                own[-1] += count << shift
            for cell, change in changes.items():
                steps[cell][len(counters[0]) - 1] += change << shift
        last_words[ending] = len(counters[0])

    starts, words = flat([list(step) for step in steps])
    return Playout(
        legal=np.array(start.playable, np.uint32),
        above=np.array([start.rules.above.get(cell, -1) for cell in range(len(steps))], np.int64),
        sides=np.array([EITHER if len(sides) > 1 else sides[0] for sides in sides_by_depth(start)]),
        counters=np.array(counters, np.int64).ravel(),
        winning_words=last_words[WINNING_LINE],
        top_bits=sum(top << field * width for field in range(per_word)),
        starts=starts,
        words=words,
        steps=np.array([amount for step in steps for amount in step.values()], np.int64),
    )


def _along_its_direction(line: Line) -> tuple[int, int, int]:
    """On a grid, this order puts lines that overlap in the same word."""
    first, *rest = line.cells
    stride = rest[0] - first if rest else 1
    return stride, first % stride, first


def play_games(playout: Playout, endings: range, size: int, randomness: Randomness) -> list[int]:
    """For each kind of line, the games that it ends at each depth; and then those that fill the board."""
    last = len(playout.sides)
    ends = np.zeros((len(endings) - 1) * (last + 1) + 1, np.int64)
    while size:
        stop_if_abandoned()
        size -= _play(*playout, randomness.words(min(DRAWN_AT_ONCE, size * last)), size, ends)
    return list(map(int, ends))


@kernel
def _play(
    first_legal: Array,
    above: Array,
    sides: Array,
    first_counters: Array,
    winning_words: int,
    top_bits: int,
    starts: Array,
    words: Array,
    steps: Array,
    random: Array,
    most: int,
    ends: Array,
) -> int:
    """Plays up to `most` games, while `random` has words enough for the longest. Returns how many.

    ends:   won at depth 0, 1, ... last | lost at depth 0, 1, ... last, under `losing` | a full board
    """
    last = len(sides)
    legal, counters = np.empty_like(first_legal), np.empty_like(first_counters)
    played = used = 0
    while played < most and used + last <= len(random):
        for at in range(len(legal)):
            legal[at] = first_legal[at]
        for at in range(len(counters)):
            counters[at] = first_counters[at]
        choices = len(legal)
        end = len(ends) - 1
        for depth in range(last):
            # The low 53 bits of a random word pick the cell, and the next bit picks the mark.
            pick = np.uint64(((random[used] & ((1 << 53) - 1)) * choices) >> 53)
            side = (random[used] >> 53) & 1 if sides[depth] == EITHER else sides[depth]
            used += 1
            cell = legal[pick]
            if above[cell] >= 0:
                legal[pick] = above[cell]
            else:
                choices -= 1
                legal[pick] = legal[choices]
            own = np.uint64(side * (len(counters) >> 1))  # the side's first word
            changed = 0
            for at in range(np.uint64(starts[cell]), np.uint64(starts[cell + 1])):
                word = own + words[at]
                counters[word] += steps[at]
                changed |= counters[word]
            if changed & top_bits:
                won = 0
                for word in range(np.int64(own), np.int64(own) + winning_words):
                    won |= counters[word]
                end = depth + 1 if won & top_bits else depth + last + 2
                break
        ends[end] += 1
        played += 1
    return played
