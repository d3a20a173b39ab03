"""Counts of games agree with a closed form, a conservation law and plain enumeration."""

from dataclasses import asdict
from fractions import Fraction

from independent import rules
from independent.oracle import Oracle
from support.harness import Checks, Proof, equal
from sympy import binomial, factorial

from symcount import Engine, Game, count_games, count_tic_tac_toe_games, random_play_odds

proof = Proof(__doc__)

LINES = 8
PARALLEL = 2 * 3 * 2  # ordered pairs of lines that share no cell: two rows, or two columns
CROSSING = binomial(LINES, 2) - PARALLEL // 2


def wins_of_length(length: int) -> int:
    """Tic-tac-toe games that end in a win: a final board, its last move, and the others in any order."""
    winner, loser = (length + 1) // 2, length // 2
    # Choose the winner's line and place the other marks. Take away the boards where the loser has a line.
    boards_with_a_chosen_line = LINES * binomial(6, winner - 3) * binomial(9 - winner, loser)
    boards_with_a_chosen_line -= PARALLEL * binomial(3, winner - 3) * binomial(6 - winner, loser - 3)
    endings = 3 * boards_with_a_chosen_line
    if winner == 5:
        # Five marks can make two lines. That gave 2·3 last moves, but only the crossing is one.
        endings -= (2 * 3 - 1) * CROSSING
    return int(endings * factorial(winner - 1) * factorial(loser))


@proof.claim("A closed form gives the tic-tac-toe wins of each length, on every method")
def closed_form(full: bool) -> Checks:
    expected = [wins_of_length(length) for length in range(1, 10)]
    for method in ("memo", "transfer", "layers", "frontier"):
        by_ply = count_games(Game.grid((3, 3)), engine=Engine(method)).by_ply
        yield equal(method, [by_ply[t].x_wins + by_ply[t].o_wins for t in range(1, 10)], expected)


@proof.claim(
    "Played on to a full board, the games are all the orders of the cells: Σ games(t)·(cells − t)! = cells!"
)
def conservation(full: bool) -> Checks:
    """The sweeps derive their wins from this law, so it is put only to the methods that play the moves."""
    boards = [((3, 3), 3, "memo"), ((2, 2, 3), 3, "memo"), ((3, 4), 3, "layers"), ((4, 4), 3, "layers")]
    if full:
        boards += [((4, 4), 4, "layers"), ((4, 5), 4, "layers")]
    for shape, k, method in boards:
        game, engine = Game.grid(shape, k), Engine(method)
        ended = {t: row.total - row.unfinished for t, row in count_games(game, engine=engine).by_ply.items()}
        orders = {t: games * factorial(game.cells - t) for t, games in ended.items()}
        yield equal(f"{shape} k={k} on {method}", sum(orders.values()), factorial(game.cells))
        for t, row in random_play_odds(game, engine=engine).by_ply.items():
            share = Fraction(int(orders[t]), int(factorial(game.cells)))
            yield equal(
                f"{shape} k={k} on {method}: the chance to end at ply {t}", row.total - row.unfinished, share
            )


@proof.claim("Listing every tic-tac-toe game gives the same tallies, for each up_to")
def enumeration(full: bool) -> Checks:
    game, oracle = Game.grid((3, 3)), Oracle(rules.grid((3, 3)))
    for up_to in (None, "symmetry", "equivalent-moves"):
        yield equal(
            f"up_to={up_to!r}", asdict(count_games(game, up_to=up_to)), oracle.count_games(up_to=up_to)
        )


@proof.claim("count_tic_tac_toe_games agrees with listing the games from every position", full_only=True)
def every_position(full: bool) -> Checks:
    for first in "XO":
        root = Oracle(rules.grid((3, 3)), turn=first)
        for board in root.reachable():
            listed = root.at(board).count_games()
            expected = {
                "X": listed["x_wins"],
                "O": listed["o_wins"],
                "Draw": listed["draws"],
                "Total": listed["total"],
            }
            rows = [list(board[at : at + 3]) for at in (0, 3, 6)]
            yield equal(
                f"{board}, {first} first", count_tic_tac_toe_games(rows, root.turn_at(board)), expected
            )


if __name__ == "__main__":
    proof.main()
