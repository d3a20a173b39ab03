"""The odds of a random fill are the polynomials that inclusion-exclusion over the lines gives."""

from collections import Counter
from fractions import Fraction
from math import prod
from typing import Any

import sympy
from independent import rules
from support.harness import Checks, Proof, equal

from symcount import Engine, Fills, Game, count_fills, fill_odds

proof = Proof(__doc__)

p = sympy.Symbol("p")
PARTS = ("x_only", "o_only", "both", "neither")
Board = tuple[rules.Shape, int, bool]  # shape, k, wrap


def boards(full: bool) -> list[Board]:
    quick: list[Board] = [
        ((3, 3), 3, False),
        ((3, 3), 3, True),
        ((3, 4), 3, False),
        ((4, 4), 4, False),
        ((5, 5), 5, False),
    ]
    return quick + (
        [((4, 4), 3, False), ((4, 5), 4, False), ((4, 4), 4, True), ((6, 6), 6, False)] if full else []
    )


def signed_unions(lines: list[rules.Line]) -> Counter[rules.Line]:
    """For each set of cells, the sum of (-1)^|S| over the sets S of lines that cover exactly it."""
    unions = Counter({frozenset[int](): 1})
    for line in lines:
        for cells, sign in list(unions.items()):
            unions[cells | line] -= sign
    return unions


def by_inclusion_exclusion(board: Board) -> dict[str, sympy.Poly]:
    """X holds the cells A and O the cells B with chance p^|A|·(1 - p)^|B|, if A and B do not meet."""
    shape, k, wrap = board
    lines = list(rules.grid(shape, k, wrap=wrap).lines)
    terms: Counter[tuple[int, int]] = Counter()
    for xs, x_sign in signed_unions(lines).items():
        for os, o_sign in signed_unions([line for line in lines if not line & xs]).items():
            terms[len(xs), len(os)] += x_sign * o_sign
    heads = sympy.Poly(p)
    neither = sum(sign * heads**xs * (1 - heads) ** os for (xs, os), sign in terms.items())
    none_for_x = sum(sign * heads**xs for (xs, os), sign in terms.items() if os == 0)
    none_for_o = sum(sign * (1 - heads) ** os for (xs, os), sign in terms.items() if xs == 0)
    both = 1 - none_for_x - none_for_o + neither
    return {"x_only": none_for_o - neither, "o_only": none_for_x - neither, "both": both, "neither": neither}


def game_of(board: Board) -> Game:
    shape, k, wrap = board
    return Game.grid(shape, k, wrap=wrap)


def parts(fills: Fills[Any]) -> dict[str, Any]:
    return {part: getattr(fills, part) for part in PARTS}


def polynomials(board: Board, method: str) -> dict[str, sympy.Poly]:
    odds = fill_odds(game_of(board), p, engine=Engine(method))
    return {part: sympy.Poly(chance, p) for part, chance in parts(odds).items()}


@proof.claim("Inclusion-exclusion gives the same four polynomials, the same odds and the same counts")
def inclusion_exclusion(full: bool) -> Checks:
    for board in boards(full):
        game, expected = game_of(board), by_inclusion_exclusion(board)
        biased, counts = parts(fill_odds(game, Fraction(2, 7))), parts(count_fills(game))
        for method in ("transfer", "frontier"):
            yield equal(f"{board} on {method}", polynomials(board, method), expected)
        for part, polynomial in expected.items():
            yield equal(f"{board}: {part} at 2/7", biased[part], polynomial(sympy.Rational(2, 7)))
            yield equal(f"{board}: {part}, counted", counts[part], polynomial(sympy.S.Half) * 2**game.cells)


@proof.claim("On memo, the four polynomials add up to 1, and putting 1 − p for p swaps the players")
def laws(full: bool) -> Checks:
    """The sweeps derive "both", and O's figures, from these laws. Only memo looks at each board."""
    for board in (board for board in boards(full) if prod(board[0]) <= (16 if full else 12)):
        odds = polynomials(board, "memo")
        yield equal(f"{board}", sum(odds.values()), sympy.Poly(1, p))
        for part, swapped in zip(PARTS, ("o_only", "x_only", "both", "neither"), strict=True):
            yield equal(f"{board}: {part}", odds[part].compose(sympy.Poly(1 - p)), odds[swapped])


if __name__ == "__main__":
    proof.main()
