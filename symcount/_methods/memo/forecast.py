"""What the memo table will cost."""

from typing import Any

from symcount._contract.description import Cost, seconds_for
from symcount._contract.requests import FILLS, LISTING, ODDS, Request
from symcount._costs.need import Need
from symcount._costs.table_size import arrangements, moves_at, positions_by_depth
from symcount._rules.start import Start
from symcount._runtime.resources import Resources

_ENTRY_BYTES = 900
_FRACTIONS_FACTOR = 5  # an entry takes so many times as long for odds
_SMALL_TABLE = 1000  # entries, which are not worth a closer look
_ENTRY_SECONDS = 1e-5
_MOVE_SECONDS = 1.2e-6
_IMAGE_SECONDS = 1e-7
_LISTED_SECONDS = 4e-6


def cost_of(request: Request[Any], resources: Resources) -> Cost:
    question, start, depth, up_to = request
    order = start.group_order
    boards = [1 << depth] if question is FILLS else arrangements(start, depth)
    if question is not FILLS and sum(boards) > _SMALL_TABLE * order:
        boards = positions_by_depth(start, depth)
    classes = [-(-count // order) for count in boards]
    entries = sum(classes)
    expanded = classes if question is FILLS else classes[:depth]  # those whose moves are followed
    moves = sum(count * moves_at(start, t) for t, count in enumerate(expanded))
    # A class that is expanded is canonicalized once. Any other is canonicalized for each move into it,
    # and about depth / 2 marks can have been the last.
    unexpanded = max(entries - sum(expanded), 0)
    canonicalized = moves if question is FILLS else entries + unexpanded * depth // 2
    images = (canonicalized + 3 * start.rules.cells) * order * (1 + start.rules.cells // 128)
    seconds = (
        seconds_for(entries, _ENTRY_SECONDS * (_FRACTIONS_FACTOR if question is ODDS else 1))
        + seconds_for(moves, _MOVE_SECONDS)
        + seconds_for(images, _IMAGE_SECONDS)
        + seconds_for(sum(boards) if question is LISTING and not up_to else 0, _LISTED_SECONDS)
    )
    # Fills are in hand for one number of X's at a time, which is roughly a quarter of them at most.
    expanding = max(expanded, default=0) // (4 if question is FILLS else 1)
    return Need("memo table", entries, "entries").cost(seconds, _bytes(entries, expanding, start), resources)


def shortage(entries: int, expanding: int, start: Start, resources: Resources) -> str | None:
    """The cause of a refusal, if the table does not fit while so many entries hold all their images."""
    return Need("memo table", entries, "entries").shortage(_bytes(entries, expanding, start), resources)


def _bytes(entries: int, expanding: int, start: Start) -> int:
    cells = start.rules.cells
    # The list of symmetries, each player's images of each cell, and the images of the boards in hand.
    for_each_symmetry = 3 * 8 * cells + (expanding + 1) * (80 + cells // 4)
    return entries * (_ENTRY_BYTES + 8 * cells) + start.group_order * for_each_symmetry
