"""What a transfer sweep will cost, in full or as a checksum."""

from math import comb
from typing import Any

from symcount._arithmetic.burnside import terms_bytes
from symcount._contract.description import Cost, seconds_for
from symcount._contract.requests import FILLS, Request
from symcount._costs.need import HOUR, Need
from symcount._costs.sweep_widths import sweep_widths
from symcount._methods.transfer.pieces import UnitLines
from symcount._runtime.resources import Resources

PAIR_BYTES = 250  # a pair and its three edges, as Python's ints
EDGE_BYTES, WIDEST_BYTES = 12, 200  # in a checksum: for each pair, and for each on the widest level

_WORTH_CUTTING = 30_000  # pairs
_UNITS_FIXED = 5
_LARGEST_GROUP_LISTED = 1 << 18  # its order times the cells

# Measured, on one core.
_STATE_SECONDS, _PAIR_SECONDS, _BIT_SECONDS = 2e-6, 0.7e-6, 2e-10
_SORT_SECONDS, _POINT_SECONDS = 2.5e-7, 8e-9


def units_to_fix(board: UnitLines, full: bool) -> int:
    return _UNITS_FIXED if _worth_cutting(board, sum(_widths(board, full)[1])) else 0


def cost_of(request: Request[Any], resources: Resources) -> Cost:
    question, start, depth, up_to = request
    cells, (set_up, pairs, in_a_piece, widest) = len(start.empty), _size(request)
    if question is FILLS:
        bits = cells * cells // 6
    else:
        bits = (sum(comb(cells, t) << t for t in range(depth + 1)).bit_length()) * depth
        bits = bits * depth // 4 if start.rules.pieces == "own" else bits
    seconds = set_up + seconds_for(pairs, _PAIR_SECONDS + bits * _BIT_SECONDS)
    seconds *= 1 + start.group_order**0.5 / 6 if up_to else 1
    memory = in_a_piece * PAIR_BYTES + widest * bits // 4 + terms_bytes(start, up_to)
    return Need("transfer method", pairs).cost(seconds, memory, resources, HOUR)


def checksum_cost_of(request: Request[Any], resources: Resources) -> Cost | None:
    question, start, depth, up_to = request
    own = start.rules.pieces == "own"
    if up_to or depth < len(start.empty) or start.ending or (own and start.rules.turns != "XO"):
        return None
    set_up, pairs, in_a_piece, widest = _size(request)
    points = depth + 2 if own and question is not FILLS else 2
    seconds = set_up + seconds_for(pairs, (_SORT_SECONDS + points * _POINT_SECONDS) / resources.cores)
    memory = (in_a_piece * EDGE_BYTES + widest * WIDEST_BYTES) * resources.threads
    return Need("transfer method", pairs).cost(seconds, memory, resources, HOUR)


def _size(request: Request[Any]) -> tuple[float, int, int, int]:
    """The seconds to find each player's states; the pairs in all, in a piece, and on its widest level."""
    start, full = request.start, request.question is FILLS
    most_marks = request.depth if full else max(start.most_marks[request.depth])
    board = UnitLines(start, [(cell,) for cell in start.empty], start.sides, most_marks)
    single, pairs = _widths(board, full)
    if full:  # each player's lines are also swept alone
        pairs = [both + one for both, one in zip(pairs, single, strict=True)]
    set_up, total, widest = seconds_for(sum(single), _STATE_SECONDS), sum(pairs), max(pairs, default=0)
    if not _worth_cutting(board, total):
        return set_up, total, total, widest
    return 5 * set_up, total // min(start.group_order, 2), total // 15, widest // 15


def _widths(board: UnitLines, full: bool) -> tuple[list[int], list[int]]:
    lines = [[sorted(line) for line in own if len(line) > 1] for own in board.lines]
    single, pairs = sweep_widths(max(lines, key=len), len(board.units), full)
    return single, pairs if all(lines) else single


def _worth_cutting(board: UnitLines, pairs: int) -> bool:
    """On a long board, a fixed unit thins only the levels near it."""
    reach = max((max(line) - min(line) + 1 for own in board.lines for line in own if line), default=0)
    can_list_group = board.start.group_order * board.start.rules.cells <= _LARGEST_GROUP_LISTED
    return pairs >= _WORTH_CUTTING and 5 * reach >= len(board.units) and can_list_group
