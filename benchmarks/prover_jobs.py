"""Hard values and their proofs, on two threads and within 4 GiB; and the cost of wide boards and calls."""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from bitbully_jobs import CONNECT_FOUR, load_search, positions
from sides import Job, Side, Timed, unmatched

import symcount
from symcount import Engine, Game, TooLargeError
from symcount._contract.requests import VALUE, Request
from symcount._game import start_of
from symcount._planner.planner import Planner

ENGINE = Engine("search", threads=2, memory_limit=4 << 30)
CHECKER = Path(__file__).resolve().parent.parent / "proofs" / "check_proof.py"
QUBIC, WIDE = Game.named("qubic"), Game.grid((6, 10), 4, gravity=True)
GOMOKU = Game.named("gomoku")
NODES = 10**8


def load_specialists() -> None:
    for game in Game.grid((7, 7), pattern="XXXX"), Game.grid((6, 7), 5), Game.named("wild"):
        symcount.prove(game, engine=ENGINE)


def asking(question: Callable[..., Any], game: Game) -> Side:
    @contextmanager
    def side() -> Iterator[Timed]:
        load_specialists()
        yield Timed(lambda: question(game, engine=ENGINE))

    return side


def proof_size(game: Game, engine: Engine) -> int:
    return len(symcount.prove(game, engine=engine))


def prove_fourth_moves(game: Game, engine: Engine) -> None:
    """It prints the median time, and the slowest moves."""
    times = []
    for opening in "h8 h9 i9", "h8 i9 i7":
        position = game.play(*opening.split())
        for cell in position.moves:
            began = time.perf_counter()
            symcount.prove(position.play(cell), engine=engine)
            times.append((round(time.perf_counter() - began, 1), f"{opening} and cell {cell}"))
    times.sort()
    print(f"Median: {times[len(times) // 2][0]} s. Slowest: {times[-4:]}", file=sys.stderr)


def proof_jobs(name: str, game: Game) -> list[Job]:
    """The second job checks the file that the first has left."""
    path = Path(tempfile.gettempdir(), f"symcount benchmark {name}.proof")

    def save(game: Game, engine: Engine) -> None:
        (proof := symcount.prove(game, engine=engine)).save(path)
        print(f"{name}: {len(proof):,} nodes, {path.stat().st_size:,} bytes", file=sys.stderr)

    @contextmanager
    def check() -> Iterator[Timed]:
        yield Timed(lambda: subprocess.check_output([sys.executable, CHECKER, path], text=True))
        path.unlink()

    made = Job(f"{name} proof", asking(save, game), repeats=1)
    return [made, unmatched(f"{name} proof, checked", check, made.name, repeats=1)]


@contextmanager
def node_rate(game: Game, plies: range) -> Iterator[Timed]:
    """Whether the mover wins 20 random positions, each within about 4M nodes a thread.
    The time is scaled to NODES. No public function counts nodes, so this looks inside symcount."""
    from symcount._methods.search import SEARCH, control, four  # Numba, which others must not hold
    from symcount._methods.search.rounds import Rounds

    def search(position: Game) -> int:
        start = start_of(position)
        with Planner(ENGINE).job(SEARCH, Request(VALUE, start, len(start.empty))) as job:
            negamax, rounds = four.Four(start), Rounds(job, None)
            rounds.add(negamax)
            rounds.finish(negamax, (start, 1, control.FULL_EFFORT), 1 << 21)
        return negamax.nodes

    def search_all() -> None:
        began, nodes = time.perf_counter(), sum(map(search, games))
        untimed.append((time.perf_counter() - began) * (1 - NODES / nodes))

    generator, untimed = random.Random(1), list[float]()
    games = [_random_position(game, generator.choice(plies), generator) for _ in range(20)]
    search(games[0])
    yield Timed(search_all, untimed=untimed)


@contextmanager
def late_calls() -> Iterator[Timed]:
    load_search()
    games = [
        CONNECT_FOUR.drop(columns, first=0) for columns in positions(range(28, 33), 40) for _ in range(50)
    ]
    yield Timed(lambda: [symcount.game_value(game) for game in games])


def _random_position(game: Game, ply: int, generator: random.Random) -> Game:
    """With no win at hand."""
    while True:
        position = game
        while position.ply < ply and not position.outcome:
            position = position.play(generator.choice(position.moves))
        if not (position.outcome or any(position.play(cell).outcome for cell in position.moves)):
            return position


def settled(name: str, game: Game, ply: int, count: int = 10) -> Job:
    """It prints how many of so many positions have their value in 10 s."""

    def is_settled(position: Game) -> bool:
        with suppress(TooLargeError):
            return bool(symcount.game_value(position, engine=Engine("search", 2, 4 << 30, time_limit=10)))
        return False

    def ask(game: Game, engine: Engine) -> None:
        generator = random.Random(ply)
        done = sum(is_settled(_random_position(game, ply, generator)) for _ in range(count))
        print(f"{name} at ply {ply}: {done} of {count} are settled", file=sys.stderr)

    return Job(f"{name}: share settled at ply {ply}", asking(ask, game), repeats=1, on_request=True)


_VALUES = {
    "4x9 k=4": Game.grid((4, 9), 4),
    "7x8 k=5": Game.grid((7, 8), 5),
    "8x8 k=5": Game.grid((8, 8), 5),
    "L pentomino on 7x7": Game.grid((7, 7), pattern="XXXX/X..."),
    "Y pentomino on 7x7": Game.grid((7, 7), pattern="XXXX/.X.."),
    "N pentomino on 6x6": Game.grid((6, 6), pattern="XXX./..XX"),
    "Order and Chaos": Game.named("order-and-chaos"),
}
_NARROW = "Connect Four, 10⁸ nodes on 6x7"
JOBS = [
    Job("Qubic value", asking(symcount.game_value, QUBIC), repeats=9),
    unmatched("Qubic best move", asking(symcount.best_move, QUBIC), "Qubic value", repeats=1),
    *proof_jobs("Qubic", QUBIC),
    *proof_jobs("Connect Four", CONNECT_FOUR),
    *proof_jobs("Gomoku after h8 h9 i9 g7", GOMOKU.play("h8", "h9", "i9", "g7")),
    *(
        Job(f"Gomoku after {moves} proof", asking(proof_size, GOMOKU.play(*moves.split())), repeats=1)
        for moves in ("h8 h9 i9 j10", "h8 i9 i7 g9", "h8 h9 i9 i8", "h8 h9", "h8 i9")
    ),
    Job("Gomoku, every fourth move", asking(prove_fourth_moves, GOMOKU), repeats=1, on_request=True),
    *(Job(f"{name} value", asking(symcount.game_value, game), repeats=1) for name, game in _VALUES.items()),
    Job(_NARROW, partial(node_rate, CONNECT_FOUR, range(2, 7)), repeats=1),
    unmatched("Connect Four, 10⁸ nodes on 6x10", partial(node_rate, WIDE, range(14, 25)), _NARROW, repeats=1),
    Job("Connect Four value, one call at plies 28 to 32", late_calls, scale=1 / 2000),
    *(settled("Score Four", Game.named("score-four"), ply) for ply in (4, 6, 8, 20)),
]
