"""What a transfer sweep will cost, in full or as a checksum. A *pair* is a pair of states, and the *width* of
a level is the number of states or pairs before one unit."""

from math import comb
from typing import Any, NamedTuple

from symcount._arithmetic.burnside import terms_bytes
from symcount._contract.description import Cost, seconds_for
from symcount._contract.requests import FILLS, Request
from symcount._costs.need import HOUR, Need
from symcount._costs.sweep_widths import sweep_widths
from symcount._methods.transfer.pieces import UnitLines
from symcount._runtime.resources import Resources

PAIR_BYTES = 250  # a pair and its three edges, as Python's ints
EDGE_BYTES = 12  # the same in a checksum
WIDEST_BYTES = 200  # a checksum's working space, for each pair on the widest level

_WORTH_CUTTING = 30_000  # pairs
_UNITS_FIXED = 5
_LARGEST_GROUP_LISTED = 1 << 18  # its order times the cells

# Measured, on one core.
_STATE_SECONDS = 2e-6  # to find one player's state
_PAIR_SECONDS = 0.7e-6
_BIT_SECONDS = 2e-10  # for each bit of a pair's polynomial
_SORT_SECONDS = 2.5e-7  # to number a pair in a checksum
_POINT_SECONDS = 8e-9  # and to evaluate it at one point


class _Size(NamedTuple):
    state_seconds: float  # to find each player's states
    pairs: int
    pairs_in_a_piece: int
    widest: int  # the pairs on the widest level of a piece


def units_to_fix(board: UnitLines, full: bool) -> int:
    _, pairs = _widths(board, full)
    return _UNITS_FIXED if _worth_cutting(board, sum(pairs)) else 0


def cost_of(request: Request[Any], resources: Resources) -> Cost:
    size, bits = _size(request), _polynomial_bits(request)
    seconds = size.state_seconds + seconds_for(size.pairs, _PAIR_SECONDS + bits * _BIT_SECONDS)
    if request.up_to:  # the other terms of Burnside's sum
        seconds *= 1 + request.start.group_order**0.5 / 6
    memory = size.pairs_in_a_piece * PAIR_BYTES + size.widest * bits // 4
    memory += terms_bytes(request.start, request.up_to)
    return Need("transfer method", size.pairs).cost(seconds, memory, resources, HOUR)


def checksum_cost_of(request: Request[Any], resources: Resources) -> Cost | None:
    """None for a request that the checksum cannot test."""
    question, start, depth, up_to = request
    own_pieces = start.rules.pieces == "own"
    if up_to or depth < len(start.empty) or start.ending or (own_pieces and start.rules.turns != "XO"):
        return None
    size = _size(request)
    points = depth + 2 if own_pieces and question is not FILLS else 2
    each_pair = (_SORT_SECONDS + points * _POINT_SECONDS) / resources.cores
    seconds = size.state_seconds + seconds_for(size.pairs, each_pair)
    memory = (size.pairs_in_a_piece * EDGE_BYTES + size.widest * WIDEST_BYTES) * resources.threads
    return Need("transfer method", size.pairs).cost(seconds, memory, resources, HOUR)


def _polynomial_bits(request: Request[Any]) -> int:
    """Of a typical pair."""
    cells, depth = len(request.start.empty), request.depth
    if request.question is FILLS:
        return cells * cells // 6
    digit_bits = sum(comb(cells, t) << t for t in range(depth + 1)).bit_length()
    return digit_bits * depth * depth // 4 if request.start.rules.pieces == "own" else digit_bits * depth


def _size(request: Request[Any]) -> _Size:
    start = request.start
    full = request.question is FILLS
    most_marks = request.depth if full else max(start.most_marks[request.depth])
    board = UnitLines(start, [(cell,) for cell in start.empty], start.sides, most_marks)
    states, pairs = _widths(board, full)
    if full:  # each player's lines are also swept alone
        pairs = [both + one for both, one in zip(pairs, states, strict=True)]
    state_seconds = seconds_for(sum(states), _STATE_SECONDS)
    total, widest = sum(pairs), max(pairs, default=0)
    if not _worth_cutting(board, total):
        return _Size(state_seconds, total, total, widest)
    # Roughly what cutting does: states are found again for each piece, and symmetry halves the pairs.
    return _Size(5 * state_seconds, total // min(start.group_order, 2), total // 15, widest // 15)


def _widths(board: UnitLines, full: bool) -> tuple[list[int], list[int]]:
    """For each level, a guess at one player's states, and one at the pairs."""
    lines = [[sorted(line) for line in own if len(line) > 1] for own in board.lines]
    states, pairs = sweep_widths(max(lines, key=len), len(board.units), full)
    return states, (pairs if all(lines) else states)


def _worth_cutting(board: UnitLines, pairs: int) -> bool:
    """Cutting does not pay on a long board, where a fixed unit thins only the levels near it."""
    longest_span = max((max(line) - min(line) + 1 for own in board.lines for line in own if line), default=0)
    can_list_group = board.start.group_order * board.start.rules.cells <= _LARGEST_GROUP_LISTED
    return pairs >= _WORTH_CUTTING and 5 * longest_span >= len(board.units) and can_list_group
