"""Connect Four positions solved by symcount and by BitBully, each without an opening book.

BitBully (AGPL) is no dependency: these jobs run only where it is installed. It uses one thread. Both sides
begin each position with an empty table, and BitBully's clearing of its own is not timed.
"""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from sides import Job, Side, Timed

import symcount
from symcount import Engine, Game

CONNECT_FOUR, ENGINE = Game.named("connect-four"), Engine(threads=2, memory_limit=2 << 30)
Columns = list[int]  # from 0


def positions(plies: range, count: int) -> Iterator[Columns]:
    """After random moves, with no win at hand."""
    generator = random.Random(plies.start)
    while count:
        game, columns, ply = CONNECT_FOUR, [], generator.choice(plies)
        while game.ply < ply and not game.outcome:
            cell = generator.choice(game.moves)
            game, columns = game.play(cell), [*columns, cell % 7]
        if not (game.outcome or any(game.play(cell).outcome for cell in game.moves)):
            count -= 1
            yield columns


def load_search() -> None:
    symcount.game_value(Game.grid((6, 6), 4, gravity=True), engine=Engine("search"))


def our_value(game: Game) -> int:
    value = symcount.game_value(game, engine=ENGINE)
    return 0 if value == "Draw" else 1 if value == game.turn else -1


def our_moves(game: Game) -> list[Any]:
    solution = symcount.solve(game, engine=ENGINE)
    columns = [sorted(cell % 7 for cell in cells) for cells in (solution.best_moves, solution.fastest_moves)]
    return [*columns, 0 if solution.value == "Draw" else (44 - game.ply - solution.plies) // 2]


def our_scores(game: Game) -> list[Any]:
    """In BitBully's terms. Unlike BitBully, it also finds the best and fastest replies to each move."""
    scores = []
    for cell, after in symcount.move_values(game, engine=ENGINE).items():
        sign = 0 if after.value == "Draw" else 1 if after.value == game.turn else -1
        scores.append([cell % 7, sign * ((43 - game.ply - after.plies) // 2)])
    return sorted(scores)


def their_scores(solver: Any, board: Any) -> list[Any]:
    return sorted(solver.score_all_moves(board).items())


def their_value(solver: Any, board: Any) -> int:
    return _sign(solver.negamax(board, -1, 1))


def their_moves(solver: Any, board: Any) -> list[Any]:
    """Its score is the number of marks that the winner has left, the winning one included."""
    scores = solver.score_all_moves(board)
    top = max(scores.values())
    best = sorted(column for column, score in scores.items() if _sign(score) == _sign(top))
    return [best, [column for column in best if scores[column] == top], abs(top)]


def by_symcount(ask: Callable[[Game], Any], plies: range, count: int) -> Side:
    @contextmanager
    def side() -> Iterator[Timed]:
        load_search()
        games = [CONNECT_FOUR.drop(columns, first=0) for columns in positions(plies, count)]
        yield Timed(lambda: list(map(ask, games)))

    return side


def by_bitbully(ask: Callable[[Any, Any], Any], plies: range, count: int) -> Side:
    @contextmanager
    def side() -> Iterator[Timed]:
        import bitbully

        solver, clearing = bitbully.BitBully(opening_book=None), []
        boards = [
            bitbully.Board(columns) if columns else bitbully.Board() for columns in positions(plies, count)
        ]

        def afresh(board: Any) -> Any:
            began = time.perf_counter()
            solver.reset_transposition_table()
            clearing.append(time.perf_counter() - began)
            return ask(solver, board)

        yield Timed(lambda: list(map(afresh, boards)), untimed=clearing)

    return side


def _sign(score: int) -> int:
    return (score > 0) - (score < 0)


def _pair(name: str, asks: tuple[Any, Any], plies: range, count: int) -> list[Job]:
    if not find_spec("bitbully"):
        return [Job(name, by_symcount(asks[0], plies, count))]
    peer = Job(f"BitBully: {name}", by_bitbully(asks[1], plies, count), repeats=1)
    return [peer, Job(name, by_symcount(asks[0], plies, count), peer.name)]


_VALUE, _MOVES = (our_value, their_value), (our_moves, their_moves)
JOBS = [
    *_pair("Connect Four value, empty board", _VALUE, range(1), 1),
    *_pair("Connect Four value, 20 positions at ply 6", _VALUE, range(6, 7), 20),
    *_pair("Connect Four value, 200 positions at ply 14", _VALUE, range(14, 15), 200),
    *_pair("Connect Four solve, 200 positions at ply 14", _MOVES, range(14, 15), 200),
    *_pair(
        "Connect Four move_values, 200 positions at ply 14", (our_scores, their_scores), range(14, 15), 200
    ),
    *_pair("Connect Four solve, 2,000 positions at plies 16 to 30", _MOVES, range(16, 31), 2000),
]
