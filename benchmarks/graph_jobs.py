"""State graphs of models, against a plain Python search. Each time includes compiling the rules."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import Any

from plain_graph import positions_searched
from sides import Job, Side, Timed, unmatched

from symcount import Board, Engine, Game, Model, StateGraph, state_graph
from symcount.examples import peg_solitaire, teeko, vanishing_tic_tac_toe

SAMPLE = 200_000  # the positions that the plain search takes, from which its time is scaled up
PEGS = "Peg solitaire as a model"


def four_in_a_row(rows: int, columns: int) -> Model:
    lines = Game.grid((rows, columns), 4).lines

    def moves(board: Board) -> Iterator[Board]:
        for cell in range(rows * columns):
            if board[cell] == 0:
                yield board.put(cell, board.turn + 1)

    def outcome(board: Board) -> int | None:
        for a, b, c, d in lines:
            if board[a] != 0 and board[a] == board[b] == board[c] == board[d]:
                return 1 if board[a] == 1 else -1
        return None

    return Model("/".join(["." * columns] * rows), moves, outcome, stuck=lambda board: 0)


def pegs_with_their_symmetries() -> Model:
    model = peg_solitaire.model
    transposed = [cell % 7 * 7 + cell // 7 for cell in range(49)]
    mirrored = [cell // 7 * 7 + 6 - cell % 7 for cell in range(49)]
    keywords: dict[str, Any] = {"symbols": model.symbols, "stuck": model.stuck, "players": 1}
    return Model(model.start, model.moves, symmetries=[transposed, mirrored], **keywords)


def timing(call: Callable[[], Any]) -> Side:
    return lambda: nullcontext(Timed(call))


def building(model: Model, question: Callable[[StateGraph], int] = len, **options: Any) -> Side:
    return timing(lambda: question(state_graph(model, engine=Engine(threads=2), **options)))


def plain_search(name: str, model: Model, positions: int) -> Job:
    most = min(positions, SAMPLE)
    return Job(
        f"Python loop: {name}", timing(partial(positions_searched, model, most)), scale=positions / most
    )


def against_plain(name: str, model: Model, positions: int) -> list[Job]:
    peer = plain_search(name, model, positions)
    return [peer, unmatched(name, building(model), peer.name)]


def value(graph: StateGraph) -> int:
    return graph.solve().value


def whole_command() -> int:
    command = [sys.executable, "-m", "symcount", "graph", "vanishing-tic-tac-toe"]
    return len(subprocess.check_output(command))


JOBS = [
    *against_plain(PEGS, peg_solitaire.model, 187_636_299),
    unmatched(
        f"{PEGS}, `trust_symmetries`",
        building(pegs_with_their_symmetries(), trust_symmetries=True),
        f"Python loop: {PEGS}",
    ),
    Job(f"{PEGS}, to ply 13", building(peg_solitaire.model, max_ply=13)),
    *against_plain("4x4 k=4 as a model", four_in_a_row(4, 4), 9_722_011),
    unmatched("Teeko as a model, value with 44 goals", building(teeko.teeko(2), value), PEGS, repeats=1),
    unmatched("Teeko as a model, value with 58 goals", building(teeko.teeko(5), value), PEGS, repeats=1),
    plain_search("Vanishing tic-tac-toe as a model", vanishing_tic_tac_toe.model, 128_170),
    unmatched(
        "Vanishing tic-tac-toe as a model, all of `symcount graph`",
        timing(whole_command),
        "Python loop: Vanishing tic-tac-toe as a model",
    ),
]
