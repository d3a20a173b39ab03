"""Random positions: plays random games to a ply, and keeps the boards of those that last so long.

That is rejection sampling. The games are independent, so the boards that are kept are independent too, and
each has its chance under random play, given that the game got so far.

If hardly any game lasts, the boards are drawn from their exact chances instead, where those can be listed.
The choice rests on how many games lasted and never on their boards, so it biases nothing. Nor does it depend
on the threads or the limits of the `Engine`.
"""

from functools import partial

import numpy as np

from symcount._errors import TooLargeError
from symcount._methods.sampling.batches import Randomness, parts
from symcount._methods.sampling.longest import longest_without_a_line
from symcount._methods.sampling.odds import DRAWN_AT_ONCE, EITHER, Playout, playout_of
from symcount._rules.arrays import boards_of
from symcount._rules.rules import LOSING_LINE, NO_LINE, WINNING_LINE
from symcount._rules.start import Start
from symcount._rules.text import CODES
from symcount._runtime.job import Job
from symcount._runtime.kernels import kernel
from symcount._runtime.tasks import Array, Result, Task, load, stop_if_abandoned
from symcount._views.wording import count_text, size_text
from symcount._walks.random_play import chances_at

_BATCH_CELLS = 1 << 21  # a batch's games times the board's cells. A batch takes about 10 ms
_ROUND = 8  # batches that run side by side
_BYTES_BESIDE_A_BOARD = 12  # in the other arrays of the result

# Exact chances are tried if under one game in `_RARE` lasts, and over `_QUICK` more batches are needed.
_RARE = 100
_QUICK = 32
# After `_PATIENCE` batches, a sample is refused if it has no board yet, or needs over `_MOST_BATCHES`.
_PATIENCE = 1 << 10
_MOST_BATCHES = 1 << 19


def positions(start: Start, size: int, depth: int, seed: int, job: Job) -> tuple[Array, Array] | None:
    """So many boards at this depth, and their endings. None if no game lasts so long."""
    if depth > _longest_game(start):
        return None
    cells = start.rules.cells
    games_in_a_batch = _BATCH_CELLS // cells
    kept_in_a_batch = min(size, games_in_a_batch)
    _require_room(size, size * (cells + _BYTES_BESIDE_A_BOARD) + _ROUND * kept_in_a_batch * cells, job)
    boards = np.empty((size, cells), np.int8)
    endings = np.empty(size, np.int8)
    if depth == 0 or size == 0:
        boards[:] = boards_of(start.marks, cells)
        endings[:] = start.ending
        return boards, endings

    marks = np.array([CODES[side] for side in start.sides], np.int8)
    first_board = boards_of(start.marks, cells)[0]
    play = partial(
        _batch, playout_of(start), marks, first_board, depth, games_in_a_batch, kept_in_a_batch, seed
    )
    found = 0
    batches_done = 0
    batches_needed = 1
    has_tried_exact_chances = False
    while found < size:
        numbers = range(batches_done, batches_done + min(batches_needed, _ROUND))
        tasks = [Task(f"batch-{number}", partial(play, number)) for number in numbers]
        for result in job.run(f"sampling, {found:,} of {size:,} boards found", tasks):
            if result.table is not None:
                rows = load(result.table).reshape(-1, cells + 1)[: size - found]
                boards[found : found + len(rows)] = rows[:, :cells]
                endings[found : found + len(rows)] = rows[:, cells]
                found += len(rows)
        batches_done += len(tasks)
        batches_needed = parts((size - found) * batches_done, max(found, 1))

        games = batches_done * games_in_a_batch
        is_slow = found == 0 or batches_needed > _QUICK
        if is_slow and found * _RARE < games and not has_tried_exact_chances:
            has_tried_exact_chances = True
            if (listed := chances_at(start, depth, job)) is not None:
                if len(listed.boards) == 0:
                    return None
                listed.draw(Randomness(seed, batches_done).words, boards, endings)
                break
        if batches_done >= _PATIENCE and (found == 0 or batches_needed > _MOST_BATCHES):
            raise TooLargeError(
                f"{found:,} of {count_text(games)} random games lasted to ply {start.ply + depth}, and the "
                "positions on the way are too many to list",
                "Sample an earlier ply",
            )
        if found == 0:
            batches_needed = _ROUND
    return boards, endings


def _longest_game(start: Start) -> int:
    """An upper bound on the moves of a game. The longest game may be shorter."""
    return min(longest_without_a_line(start) + 1, len(start.empty)) if start.moves else 0


def _require_room(size: int, needed: int, job: Job) -> None:
    if not job.has_room_for(needed):
        raise TooLargeError(
            f"{count_text(size)} boards take {size_text(needed)}, and there is room for "
            f"{size_text(job.memory)}",
            "Draw several smaller samples, each with a seed of its own",
        )


def _batch(
    playout: Playout,
    marks: Array,
    first_board: Array,
    depth: int,
    games: int,
    most: int,
    seed: int,
    number: int,
) -> Result:
    """Plays so many games, or until `most` have lasted. The table has a board and its ending for each."""
    randomness = Randomness(seed, number)
    rows = np.empty((most, len(first_board) + 1), np.int8)
    kept = 0
    while games and kept < most:
        stop_if_abandoned()
        random = randomness.words(DRAWN_AT_ONCE)
        played, lasted = _play_to(*playout, marks, first_board, depth, random, games, rows[kept:])
        games -= played
        kept += lasted
    return Result([kept], rows[:kept].flatten() if kept else None)


@kernel
def _play_to(
    first_legal: Array,
    above: Array,
    sides: Array,
    first_counters: Array,
    winning_words: int,
    top_bits: int,
    starts: Array,
    words: Array,
    steps: Array,
    marks: Array,
    first_board: Array,
    last: int,
    random: Array,
    most: int,
    rows: Array,
) -> tuple[int, int]:
    """Plays up to `most` games to the depth `last`, with the line counters that `odds.py` explains.

    It stops early if `random` or `rows` runs out. It returns how many games it played, and how many lasted.

    rows[game that lasted]:   cell 0, cell 1, ... | the ending
    """
    # The move is written out here as in `odds._play`. As a shared function it made both over 30% slower.
    legal, counters = np.empty_like(first_legal), np.empty_like(first_counters)
    cells = len(first_board)
    played = kept = used = 0
    while played < most and kept < len(rows) and used + last <= len(random):
        for at in range(len(legal)):
            legal[at] = first_legal[at]
        for at in range(len(counters)):
            counters[at] = first_counters[at]
        for at in range(cells):
            rows[kept, at] = first_board[at]
        choices = len(legal)
        ending = NO_LINE
        depth = 0
        while depth < last and ending == NO_LINE:
            pick = np.uint64(((random[used] & ((1 << 53) - 1)) * choices) >> 53)
            side = (random[used] >> 53) & 1 if sides[depth] == EITHER else sides[depth]
            used += 1
            depth += 1
            cell = legal[pick]
            rows[kept, cell] = marks[side]
            if above[cell] >= 0:
                legal[pick] = above[cell]
            else:
                choices -= 1
                legal[pick] = legal[choices]
            own = np.uint64(side * (len(counters) >> 1))
            changed = 0
            for at in range(np.uint64(starts[cell]), np.uint64(starts[cell + 1])):
                word = own + words[at]
                counters[word] += steps[at]
                changed |= counters[word]
            if changed & top_bits:
                won = 0
                for word in range(np.int64(own), np.int64(own) + winning_words):
                    won |= counters[word]
                ending = WINNING_LINE if won & top_bits else LOSING_LINE
        played += 1
        if depth == last:
            rows[kept, cells] = ending
            kept += 1
    return played, kept
