"""From counts of line-free boards to games, odds and fills.

No part of a line-free board has a line. So without gravity, its marks can have come in any order that the
turns allow. With own pieces, exactly a!·b! sequences reach a board of a and b marks. With shared ones, t!
reach a board of t marks. The sequences that stop at a ply are those that could have gone on from the ply
before, less those that are still running.

In tic-tac-toe, 756 boards of 4 marks give 756·2!·2! = 3,024 sequences, and each can go on in 5 ways. Of the
boards of 5 marks, 1,140 are line-free, and give 1,140·3!·2! = 13,680. So 15,120 - 13,680 = 1,440 games end at
ply 5.

The wins come from that subtraction, so it would prove nothing to check that they add up. The argument fails
under `exact`, where a part of a line-free board can have a line. It also cannot tell a winning line from a
`losing` one.
"""

from collections.abc import Sequence
from math import factorial

from symcount._contract.rows import FillRow, Row, by_outcome
from symcount._errors import self_check
from symcount._rules.start import Start


def games_from(start: Start, line_free: Sequence[int], cells: int) -> list[Row]:
    """The games, from the number of line-free boards at each depth. `cells` is how many can be played."""
    running = [boards * orders(start, t) for t, boards in enumerate(line_free)]
    won = [0] + [running[t] * choices(start, t, cells) - running[t + 1] for t in range(len(running) - 1)]
    self_check(min(won) >= 0, "no more sequences are running than went on from the ply before")
    return by_outcome(start, zip(running, won, strict=True))


def orders(start: Start, depth: int) -> int:
    """The sequences that reach any one line-free board."""
    firsts, seconds = start.most_marks[depth]
    return factorial(firsts) * factorial(seconds) if start.rules.pieces == "own" else factorial(depth)


def choices(start: Start, depth: int, cells: int) -> int:
    """The legal moves on any one unfinished board at this depth."""
    return (cells - depth) * len(start.puts(depth))


def odds_from(start: Start, games: Sequence[Row]) -> list[Row]:
    """Without gravity, all sequences of one length are equally likely."""
    from fractions import Fraction

    rows = []
    sequences = 1
    for depth, row in enumerate(games):
        rows.append(Row(*(Fraction(count, sequences) for count in row)))
        sequences *= choices(start, depth, len(start.empty))
    return rows


def fills_from(*, boards: int, no_x: int, no_o: int, neither: int) -> FillRow:
    """By inclusion-exclusion. Of all the `boards`, `no_x` have no line of X, and `neither` have no line."""
    row = FillRow(no_o - neither, no_x - neither, boards - no_x - no_o + neither, neither)
    self_check(min(row) >= 0, "each kind of fill is a part of all fills")
    return row
