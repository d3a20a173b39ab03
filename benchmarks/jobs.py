"""What is timed, and what each time is compared with."""

from functools import partial
from typing import Any

import bitbully_jobs
import columns_jobs
import explorer_jobs
import graph_jobs
import prover_jobs
import ring_jobs
import table_jobs
from sides import Job, Side, on_workers, ours, outside, unmatched, whole_command, whole_script

from symcount import Game


def square(n: int, k: int, **options: Any) -> Game:
    return Game.grid((n, n), k, **options)


def connect_four(rows: int, columns: int) -> Game:
    return Game.grid((rows, columns), 4, gravity=True)


def by_value(tally: Any) -> list[int]:
    return [tally.x_wins, tally.o_wins, tally.draws]


def x_only(fills: Any) -> Any:
    return fills.x_only


def against_oxidd(name: str, side: Side, function: str, *arguments: int, repeats: int = 3) -> list[Job]:
    peer = Job(f"OxiDD: {name}", outside("oxidd_jobs", function, *arguments), repeats=repeats)
    return [peer, Job(name, side, peer.name)]


def commands_against_oxidd(words: str, function: str, *arguments: int) -> list[Job]:
    peer = Job(f"OxiDD's process: {words}", whole_script("oxidd_jobs", function, *arguments))
    return [
        peer,
        Job(f"`symcount {words}`", whole_command(words), peer.name),
        Job(f"`symcount {words}`, first run", whole_command(words, first_run=True), peer.name),
    ]


CUBE, CONNECT_FOUR = Game.grid((3, 3, 3)), connect_four(6, 7)
BY_LAYERS = "`layers`: Connect Four 5x6 games"

SWEPT_VARIANTS = {
    "either piece": {"pieces": "either"},
    "maker": {"maker": "X"},
    "Connect6's turns": {"turns": "X(OOXX)"},
}


def beside_variants(name: str, question: str, n: int, k: int) -> list[Job]:
    return [
        unmatched(f"{name}, {variant}", ours(question, square(n, k, **rules)), name)
        for variant, rules in SWEPT_VARIANTS.items()
    ]


JOBS = [
    Job("Backtracking: 3x3 games", outside("backtracking", "count_games"), repeats=9),
    Job(
        "3x3 games, first call",
        outside("symcount", "count_tic_tac_toe_games"),
        "Backtracking: 3x3 games",
        repeats=9,
    ),
    *against_oxidd("5x5 k=4 games", ours("count_games", square(5, 4)), "games", 5, 5, 4),
    *(
        unmatched(f"{n}x{n} k={k} games", ours("count_games", square(n, k)))
        for n, k in [(6, 4), (7, 3), (8, 8)]
    ),
    Job("6x6 k=5 games", ours("count_games", square(6, 5))),
    *beside_variants("6x6 k=5 games", "count_games", 6, 5),
    *against_oxidd("5x5 k=4 positions", ours("count_positions", square(5, 4)), "positions", 5, 5, 4),
    unmatched(
        "5x5 k=4 classes", ours("count_positions", square(5, 4), up_to="symmetry"), "5x5 k=4 positions"
    ),
    *beside_variants("5x5 k=4 positions", "count_positions", 5, 4),
    *against_oxidd("7x7 k=5 fills", ours("count_fills", square(7, 5), x_only), "x_only_fills", 7, 7, 5),
    *(
        unmatched(f"{name} {counted}", ours("count_positions", game, up_to=up_to), repeats=1)
        for name, game in [("3x3x3", CUBE), *((f"6x6 k={k}", square(6, k)) for k in range(1, 7))]
        for counted, up_to in [("positions", None), ("classes", "symmetry")]
    ),
    Job("3x40 k=3 fills", ours("count_fills", Game.grid((3, 40)), x_only)),
    Job("40x3 k=3 fills", ours("count_fills", Game.grid((40, 3)), x_only), "3x40 k=3 fills"),
    *(
        unmatched(f"3x{n} k=3 fills", ours("count_fills", Game.grid((3, n))), "3x40 k=3 fills")
        for n in (150, 300)
    ),
    *against_oxidd("4x4 k=4 values", ours("count_values", square(4, 4), by_value), "values", 4, 4, 4),
    unmatched("4x4 k=3 values, exact", ours("count_values", square(4, 3, exact=True)), "4x4 k=4 values"),
    unmatched("4x4 k=4 values, losing=3", ours("count_values", square(4, 4, losing=3)), "4x4 k=4 values"),
    *against_oxidd(
        "Connect Four 5x5 positions",
        ours("count_positions", connect_four(5, 5)),
        "connect_four_positions",
        5,
        5,
        25,
    ),
    *against_oxidd(
        "Connect Four 6x7 to ply 18",
        ours("count_positions", CONNECT_FOUR, max_ply=18),
        "connect_four_positions",
        6,
        7,
        18,
        repeats=1,
    ),
    Job(BY_LAYERS, ours("count_games", connect_four(5, 6), method="layers"), repeats=1),
    Job("Connect Four 5x6 games", ours("count_games", connect_four(5, 6)), BY_LAYERS),
    unmatched("Connect Four 6x6 games", ours("count_games", connect_four(6, 6)), BY_LAYERS),
    Job("Connect Four 6x7 perft to ply 20", ours("count_games", CONNECT_FOUR, max_ply=20)),
    unmatched("5x4 k=4 values", ours("count_values", Game.grid((5, 4))), repeats=1),
    *columns_jobs.JOBS,
    *ring_jobs.JOBS,
    *graph_jobs.JOBS,
    *bitbully_jobs.JOBS,
    *prover_jobs.JOBS,
    *table_jobs.JOBS,
    *explorer_jobs.JOBS,
    *(
        Job(f"{rows}x{columns} k={k} value", ours("game_value", Game.grid((rows, columns), k), str))
        for rows, columns, k in [(5, 5, 4), (5, 6, 4), (6, 6, 5), (7, 7, 5)]
    ),
    Job("Notakto 5x5 value", ours("game_value", square(5, 5, pieces="same", misere=True), str)),
    Job("Squava value", ours("game_value", Game.named("squava"), str, memory_limit=2 << 30)),
    Job("Python loop: 10M 3x3 fills", outside("sampling_jobs", "fills_by_python"), scale=10),
    unmatched(
        "10M 3x3 fills",
        outside("sampling_jobs", "fills_by_symcount", warm_up=(1000,)),
        "Python loop: 10M 3x3 fills",
    ),
    Job(
        "OpenSpiel: 200k Gomoku playouts",
        outside("sampling_jobs", "playouts_by_open_spiel", warm_up=(1,)),
        scale=100,
    ),
    unmatched(
        "200k Gomoku playouts",
        outside("sampling_jobs", "playouts_by_symcount", warm_up=(1000,)),
        "OpenSpiel: 200k Gomoku playouts",
    ),
    Job("1M Connect Four playouts", outside("sampling_jobs", "connect_four_playouts", warm_up=(1000,))),
    unmatched(
        "1M Connect Four boards sampled at ply 20",
        outside("sampling_jobs", "connect_four_boards", warm_up=(1000,)),
        "1M Connect Four playouts",
    ),
    Job("7x7 k=4 games, one Dask worker", partial(on_workers, 1, square(7, 4))),
    Job(
        "7x7 k=4 games, two Dask workers",
        partial(on_workers, 2, square(7, 4)),
        "7x7 k=4 games, one Dask worker",
    ),
    Job("`symcount games`", whole_command("games"), repeats=15),
    *(
        unmatched(f"`symcount {words}`", whole_command(words), "`symcount games`", repeats=15)
        for words in ["games 4x4", "odds 4x4", "fill 5x5 -k 4"]
    ),
    *commands_against_oxidd("games 5x5 -k 4", "games", 5, 5, 4),
    *commands_against_oxidd("positions 5x5 -k 4", "positions", 5, 5, 4),
    *commands_against_oxidd("values 4x4", "valued_positions", 4, 4, 4),
    *commands_against_oxidd("positions 5x5 -k 4 --gravity", "connect_four_positions", 5, 5, 25),
]
