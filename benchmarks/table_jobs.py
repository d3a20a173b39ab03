"""Solved tables at work, on 4x4 with four in a row: look-ups, `export`, `label`, saving, and `play_odds`."""

import csv
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sides import Job, Side, Timed, ours, unmatched, whole_command

import symcount
from symcount import Engine, Game, SolvedTable

FOUR, MILLION = Game.grid((4, 4)), 10**6
_WRITERS: list[subprocess.Popen[bytes]] = []


def shuffled_boards(count: int) -> Any:
    """Drawn evenly from the classes, each in a random orientation."""
    import numpy as np

    generator = np.random.default_rng(0)
    classes = np.concatenate([part.boards for part in symcount.iter_position_arrays(FOUR, up_to="symmetry")])
    boards = generator.choice(classes.reshape(-1, FOUR.cells), count)
    return np.take_along_axis(boards, generator.choice(np.array(FOUR.symmetries, np.int8), count), axis=1)


@contextmanager
def lookup() -> Iterator[Timed]:
    table, boards = symcount.solved_table(FOUR), shuffled_boards(MILLION)
    table.lookup(boards[:1])
    yield Timed(lambda: int(table.lookup(boards, engine=Engine(threads=2)).reachable.sum()))


@contextmanager
def odds_between(game: Game, x: str, o: str) -> Iterator[Timed]:
    symcount.solved_table(Game.grid((3, 3)), engine=Engine("layers"))["." * 9]
    symcount.play_odds(Game.grid((3, 3)), x="perfect", engine=Engine("layers"))
    yield Timed(lambda: str(symcount.play_odds(game, x=x, o=o).x_wins))


def in_a_folder(call: Callable[[Path], Any], rows: int = 0) -> Side:
    """With so many `rows` in its file in.csv, a column for each cell."""

    @contextmanager
    def side() -> Iterator[Timed]:
        with tempfile.TemporaryDirectory() as folder:
            if rows:  # by another process, whose memory does not count as long as nobody waits for it
                words = [sys.executable, __file__, folder, str(rows)]
                _WRITERS.append(subprocess.Popen(words, stdout=subprocess.PIPE))
                _WRITERS[-1].stdout.read()
            yield Timed(partial(call, Path(folder)))

    return side


def command(words: str, folder: Path) -> None:
    program = Path(sys.executable).with_name("symcount")
    subprocess.run([program, *words.split()], cwd=folder, check=True, capture_output=True)


def copy_with_csv(folder: Path) -> None:
    with (folder / "in.csv").open(newline="") as source, (folder / "out.csv").open("w", newline="") as target:
        csv.writer(target).writerows(csv.reader(source))


def save_load_and_use(game: Game, most_bytes: float, folder: Path) -> None:
    """It fails if the file takes more than `most_bytes` for each class."""
    path = folder / "saved.table"
    symcount.solved_table(game, engine=Engine(threads=2, memory_limit=2 << 30)).save(path)
    table = SolvedTable.load(path)
    opening = symcount.iter_position_arrays(game, max_ply=4)
    if not all(table.lookup(part.boards).reachable.all() for part in opening):
        sys.exit(f"the saved table of {game!r} lacks a position")
    if (size := path.stat().st_size / len(table)) > most_bytes:
        sys.exit(f"the saved table of {game!r} takes {size:.2f} bytes a class")


def players(name: str, game: Game, sides: str, o: str | None = None) -> list[Job]:
    """The perfect player, and the depth-2 player beside it. Each plays O too, unless `o` is given."""
    perfect = f"{name}, perfect {sides}"
    return [
        Job(perfect, partial(odds_between, game, "perfect", o or "perfect")),
        unmatched(
            f"{name}, depth-2 {sides}", partial(odds_between, game, "depth-2", o or "depth-2"), perfect
        ),
    ]


def hexagons() -> Game:
    """Four in a row on a hexagon of side 3."""
    cells = [(q, r) for q in range(-2, 3) for r in range(-2, 3) if abs(q + r) <= 2]
    runs = (
        [(q + i * dq, r + i * dr) for i in range(4)] for q, r in cells for dq, dr in [(1, 0), (0, 1), (1, -1)]
    )
    lines = [list(map(cells.index, run)) for run in runs if set(run) <= set(cells)]
    turn = [cells.index((-r, q + r)) for q, r in cells]
    mirror = [cells.index((r, q)) for q, r in cells]
    return Game(len(cells), lines, symmetries=[turn, mirror])


_LABEL = partial(command, "label 4x4 in.csv -o out.csv")
_LAYERS, _COMMAND, _CSV = "`layers`: 4x4 tables", "`symcount values`: 4x4 tables", "csv: 4x4 tables"
JOBS: list[Job] = [
    Job(_LAYERS, ours("count_values", FOUR, method="layers")),
    unmatched("4x4 tables, lookup of a million boards", lookup, _LAYERS),
    Job(_COMMAND, whole_command("values 4x4")),
    unmatched(
        "4x4 tables, `symcount export --up-to symmetry --with value`",
        in_a_folder(partial(command, "export 4x4 --up-to symmetry --with value -o out.csv")),
        _COMMAND,
    ),
    Job(_CSV, in_a_folder(copy_with_csv, MILLION), repeats=7),
    unmatched("4x4 tables, `symcount label`, a million rows", in_a_folder(_LABEL, MILLION), _CSV, repeats=7),
    Job("4x4 tables, `symcount label`, 100,000 rows", in_a_folder(_LABEL, MILLION // 10), repeats=1),
    Job(
        "4x4 tables, saved in 2 bytes a class and used",
        in_a_folder(partial(save_load_and_use, FOUR, 2)),
        repeats=1,
    ),
    Job("5x4 tables, the same", in_a_folder(partial(save_load_and_use, Game.grid((5, 4)), 2)), repeats=1),
    *players("4x4 tables", FOUR, "X against random O", o="random"),
    *players("4x4 k=3 tables", Game.grid((4, 4), 3), "X and O"),
    *(job._replace(repeats=1) for job in players("19 hexagons tables", hexagons(), "X and O")),
]

if __name__ == "__main__":
    with Path(sys.argv[1], "in.csv").open("w", newline="") as file:
        rows = shuffled_boards(int(sys.argv[2])).tolist()
        csv.writer(file).writerows(["bxo"[mark] for mark in row] for row in rows)
