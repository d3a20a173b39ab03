"""What the layers will cost. It goes by the depths that a few random games reach; `Budget` judges deeper
layers as they come.
"""

from itertools import pairwise
from math import factorial
from typing import Any

from symcount._arithmetic.wide_integers import digit_bytes
from symcount._contract import requests as ask
from symcount._contract.description import Cost, seconds_for
from symcount._contract.requests import EQUIVALENT_MOVES, Request
from symcount._costs.need import Need
from symcount._costs.table_size import arrangements, moves_at, survivors
from symcount._rules.allowed import ANY_LINES
from symcount._rules.start import Start
from symcount._rules.symmetry import list_bytes
from symcount._runtime.resources import Resources

# A pattern has a bit for each move, in a uint32. `ranks.py`, `kernels.py`, `values.py` and `boards.py` rely
# on that type, and `equivalent.py` keeps two bits of its own above it.
MAX_DEPTH = 32
MAX_SHARD = 1 << 31  # entries, since a rank is an int32
LINK_BYTES = 112  # a link, and its copies while it is sorted into bundles
VALUE_BYTES = 1 / 4  # `values.py` packs four entries into a byte
ANYWHERE = "the table, in memory or on disk"  # for a message about what does not fit

_GROUP_ARRAYS = 4  # each has a word for every symmetry and every empty cell
_ALWAYS_FITS = 1 << 22  # entries
_KEEP_EVERY_PLY = (ask.OUTCOMES, ask.SCORES, ask.VALUES, ask.PERFECT_GAMES)

# Measured, on one core. A step is one move from one entry.
_LAYER_SECONDS = 1.5e-3
_LINK_SECONDS = 4e-7
_IMAGE_SECONDS = 2e-8  # for each link and each symmetry
_LISTED_SECONDS = 3e-6
_STEP_SECONDS = 6e-9
_STEP_FACTORS = {ask.POSITIONS: 0.6, ask.GAMES: 1.33, ask.ODDS: 2, ask.PERFECT_GAMES: 7, ask.OUTCOMES: 13}


def cost_of(request: Request[Any], resources: Resources) -> Cost:
    question, start, depth, up_to = request
    order = start.group_order

    # The size of each layer, and the time.
    boards = arrangements(start, depth)
    small = sum(boards) < _ALWAYS_FITS
    if not small:
        boards = boards[: len(survivors(start, depth))]
    entries = [max(count // order, start.markings(played)) for played, count in enumerate(boards)]
    steps = [count * moves_at(start, t) for t, count in enumerate(entries[:-1])]
    links = [count // start.markings(played) for played, count in enumerate(steps)]
    seconds = (
        len(entries) * _LAYER_SECONDS
        + seconds_for(sum(links), _LINK_SECONDS + order * _IMAGE_SECONDS)
        + seconds_for(sum(steps), _STEP_SECONDS * _STEP_FACTORS.get(question, 1) / resources.cores)
    )

    # The memory.
    for_group = group_bytes(start, up_to)
    if not resources.has_room_for(for_group):
        cause = shortage(for_group, resources.memory, sum(entries), "its lists of symmetries")
        return Cost(seconds, for_group, cause)
    if question is ask.LISTING:  # a stream may be left at any point, so only the ply at hand has to fit
        rows = entries if up_to else boards
        seconds += seconds_for(sum(rows), _LISTED_SECONDS)
        return Cost(seconds, max(rows) * 3 * (depth + 1) + for_group)

    in_one_pass = question is ask.VALUES and not small and values_need_no_reach(start)
    layer_bytes = [
        count // round(1 / VALUE_BYTES) if in_one_pass else count * _entry_bytes(request, played)
        for played, count in enumerate(entries)
    ]
    keeps_all = question.work in _KEEP_EVERY_PLY and not in_one_pass
    tables = sum(layer_bytes) if keeps_all else max(map(sum, pairwise([0, *layer_bytes])))
    link_bytes = max(links, default=0) * LINK_BYTES
    room = resources.memory
    refusal = None
    if not small:
        refusal = shortage(tables, room + resources.room_elsewhere, sum(entries), ANYWHERE)
        if not start.rules.columns:  # under gravity, the count of links is too rough to refuse by
            refusal = refusal or shortage(link_bytes, room, sum(entries), "the links of one ply")
    memory = tables + link_bytes + for_group
    return Cost(seconds, memory if refusal else min(memory, room), refusal)


def _entry_bytes(request: Request[Any], played: int) -> int:
    if request.question is ask.OUTCOMES:
        return vector_bytes(request.start, request.depth - played)
    if request.question in (ask.GAMES, ask.ODDS):
        return min(digit_bytes(factorial(played)), 8)
    return 1 if request.question is ask.POSITIONS else 2


def working_bytes(entry_bytes: int) -> int:
    """For each entry of a task's block: its digits, their wide sums, a neighbour's, and the patterns."""
    return 4 * entry_bytes + 10


def vector_bytes(start: Start, moves_left: int) -> int:
    most = factorial(moves_left) * len(start.puts(0)) ** moves_left
    return len(start.rules.endings) * (moves_left + 1) * digit_bytes(most)


def group_bytes(start: Start, up_to: str | None = None) -> int:
    """The list of symmetries, and the arrays that are made of it. Equivalent moves take the whole group."""
    cells = start.rules.cells
    own = list_bytes(start.group_order, cells + _GROUP_ARRAYS * len(start.empty))
    return own + (list_bytes(start.rules.group_order, 2 * cells) if up_to == EQUIVALENT_MOVES else 0)


def values_need_no_reach(start: Start) -> bool:
    """Whether `values.py` can skip the pass that finds the reachable boards. If games end early, that
    pass is worth its time, since it saves the later plies."""
    plain = (ANY_LINES | {"gravity", "maker"}).covers(start.rules)
    # `survivors` has more depths than there are empty cells only if a random game filled the board.
    return plain and not start.rules.below and len(survivors(start, len(start.empty))) > len(start.empty) > 0


def shortage(needed: int, room: int, entries: int, part: str) -> str | None:
    """The cause of a refusal, if `part` of a table of so many entries does not fit."""
    return None if needed <= room else Need("layers method", entries, "entries").no_room(needed, room, part)
