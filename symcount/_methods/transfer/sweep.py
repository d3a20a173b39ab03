"""Counts the line-free boards of one piece, by each player's number of marks.

It goes forward over the units to find the pairs of states that can occur, and then backward to add up each
pair's completions. Those are a polynomial, which is packed into one int (Kronecker substitution). Each
coefficient is a *digit* of so many bits that none carries into the next. Adding two polynomials is then one
addition, and adding a mark is one shift. The boards with a marks of the first player's and b of the second's
are counted in this digit:

    own pieces       a * (stride + 1) + b * stride     The stride is more than any a or b that is wanted, so
                                                       no wanted count shares its digit with another
    a full board     a                                 b follows from a
    shared pieces    a + b                             only the sum matters
"""

from collections.abc import Callable, Sequence
from math import comb
from typing import NamedTuple

from symcount._errors import NoRoom, TooLargeError
from symcount._methods.transfer.forecast import PAIR_BYTES
from symcount._methods.transfer.pieces import LinePiece
from symcount._methods.transfer.states import levels_of
from symcount._runtime.tasks import Result, stop_if_abandoned
from symcount._views.wording import size_text

Totals = Sequence[tuple[int, int]]  # each is the first player's marks and the second's


class _PairLevel(NamedTuple):
    """The pairs of states before one unit, and the pair that each goes to, by who takes the unit.

    A pair's code is the first player's state times the number of the second's states, plus the second's
    state. A negative code is a dead end.
    """

    pairs: list[int]
    if_first: list[int]
    if_second: list[int]
    if_empty: list[int]


def count_boards(piece: LinePiece, totals: Totals, shared: bool, has_room: Callable[[int], bool]) -> Result:
    """For each of the `totals`, the line-free boards of the piece that have so many marks."""
    cells = sum(piece.sizes.values()) + sum(piece.given)
    most_marks = max(map(max, totals))
    stride = 0 if piece.full else most_marks + 1
    # A digit must hold the number of all boards, line-free or not, that have few enough marks to matter.
    most_boards = 1 << cells if piece.full else sum(comb(cells, t) << t for t in range(2 * stride + 1))
    digit_bits = most_boards.bit_length()
    if shared:
        first_shift = second_shift = digit_bits
        wanted_bits = digit_bits * (most_marks + 1)
    else:
        first_shift, second_shift = digit_bits * (stride + 1), digit_bits * stride
        wanted_bits = (first_shift + second_shift) * most_marks + digit_bits
    wanted = (1 << wanted_bits) - 1

    levels, last_pairs = _find_pairs(piece, wanted_bits, has_room)
    completions = dict.fromkeys(last_pairs, 1)
    for size in reversed(piece.sizes.values()):
        stop_if_abandoned()
        after = completions.get
        # Horner's rule: the first player's term gets its extra shift, and then both get the second's.
        extra, shift = size * (first_shift - second_shift), size * second_shift
        completions = {
            pair: ((((after(first, 0) << extra) + after(second, 0)) << shift) + after(empty, 0)) & wanted
            for pair, first, second, empty in zip(*levels.pop(), strict=True)
        }

    def place_of(a: int, b: int) -> int:
        return first_shift * a + second_shift * b

    polynomial = completions[0] << place_of(*piece.given)
    return Result([(polynomial >> place_of(a, b)) & ((1 << digit_bits) - 1) for a, b in totals])


def _find_pairs(
    piece: LinePiece, polynomial_bits: int, has_room: Callable[[int], bool]
) -> tuple[list[_PairLevel], list[int]]:
    """Returns a level for each unit, and the pairs after the last unit."""
    levels = []
    pairs = [0]
    second_states = 1
    bytes_so_far = 0
    for first, second in zip(*(levels_of(lines, list(piece.sizes)) for lines in piece.lines), strict=True):
        bytes_so_far += PAIR_BYTES * len(pairs)
        needed = bytes_so_far + len(pairs) * polynomial_bits // 8
        if not has_room(needed):
            cause = f"the transfer method needs {size_text(needed)} or more, and there is no room"
            raise TooLargeError(NoRoom(cause))
        first_skips = [state * second.next_states for state in first.skip]
        first_takes = [state * second.next_states for state in first.take]
        states = [divmod(pair, second_states) for pair in pairs]
        if_first = [first_takes[a] + second.skip[b] for a, b in states]
        if_second = [first_skips[a] + second.take[b] for a, b in states]
        if_empty = [-1] * len(pairs) if piece.full else [first_skips[a] + second.skip[b] for a, b in states]
        levels.append(_PairLevel(pairs, if_first, if_second, if_empty))
        pairs = [pair for pair in {*if_first, *if_second, *if_empty} if pair >= 0]
        second_states = second.next_states
    return levels, pairs
