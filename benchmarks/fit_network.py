"""Fits the network that steers the search in five in a row, and writes it into the package.

    pip install scipy
    python benchmarks/fit_network.py                 two more rounds, from the weights that the package has
    python benchmarks/fit_network.py 6 --from-zero   the first round is steered with no network

Each round searches seeded random openings of gomoku, and reads the positions that were visited from the
search's table. It then fits a new network to three things, which steers the next round:

- the work that a position took, if it came to look won, or else that it takes more than it has had;
- the proof number that the search left it with, which sees further ahead than the network does;
- the move that won.

A round takes about two minutes on two cores. No public function shows the table, so this looks inside
symcount.
"""

from __future__ import annotations

import argparse
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import log
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit

from symcount import Game
from symcount._game import start_of
from symcount._methods.search.attack import Attack, network, numbers, steering
from symcount._methods.search.attack import board as boards
from symcount._methods.search.attack.board import CELL_UNITS, DIRECTIONS, EMPTY, HIDDEN_UNITS, SHAPES
from symcount._methods.search.control import ZERO, Record
from symcount._methods.search.rounds import connect
from symcount._methods.search.table import MOST_WORK
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

SIDE = 15
GOMOKU = start_of(Game.named("gomoku"))
OPENINGS = 140  # in a round
NODES = 4_000_000  # for each opening
ALWAYS_KEPT = 9  # a position with less work than this is kept with half the chance for each step less

STEPS, BATCH, LEARNING_RATE = 3000, 512, 0.02
SPREAD = 0.8  # of the true work about the network's guess, which is taken to be logistic
WEIGHT_OF_NUMBERS = 0.3
SUM_SCALE = 0.1  # keeps the sum over the cells near 1 while fitting

# A cell's *kind* has 3 bits for each side and each shape but 0, which count the directions with that shape.
COUNTS = 2 * (SHAPES - 1)
OCCUPIED, FAR_AWAY = -1, 0
SAMPLE = np.dtype([("kinds", np.int64, SIDE * SIDE), ("work", int), ("number", float), ("winning_cell", int)])


# Searching, and reading the table.


def random_opening(generator: random.Random) -> Array:
    """X stays in line with an earlier X, and O stays close."""
    stones = [
        (SIDE // 2 + generator.choice([0, 0, 0, -1, 1]), SIDE // 2 + generator.choice([0, 0, 0, -1, -2]))
    ]
    length = generator.choice([2, 4, 4, 4, 4, 4, 6])
    while len(stones) < length:
        row, column = generator.choice(stones[::2])
        if len(stones) % 2:
            reach = generator.choice([1, 1, 1, 1, 1, 2])
            stone = row + generator.randint(-reach, reach), column + generator.randint(-reach, reach)
        else:
            step = generator.choice([1, 1, 2])
            stone = row + step * generator.randint(-1, 1), column + step * generator.randint(-1, 1)
        if stone not in stones:
            stones.append(stone)
    return np.array([2 * (SIDE * row + column) + ply % 2 for ply, (row, column) in enumerate(stones)])


def samples_from(weights: Array | None, opening: Array) -> Array:
    attack = Attack(GOMOKU, "X", keeps_proofs=False)
    for _ in range(4):  # the table grows by steps
        attack.make_room(NODES, lambda size: True)
    attempt = attack.attempt(0, GOMOKU)
    board = attempt.state
    if weights is None:
        board["has_network"] = 0
    else:
        board["network"] = weights
    signals = connect([attempt], attack, NODES)
    samples = np.zeros(5000, SAMPLE)
    count = search_and_read(board, opening, np.zeros(1 << 20, np.int64), samples)
    del signals  # the kernel had only its address
    return samples[:count].copy()


@borrowing
def search_and_read(board: Record, opening: Array, seen: Array, samples: Array) -> int:
    for move in opening:
        boards.play(board, move)
    board.path[0].move = boards.NULL_MOVE
    number = 1.0
    while 0 < number < numbers.HOPELESS:
        number = steering.estimate(board, ZERO, ZERO + 1, 1.5 * number + 3)
    return read_table(board, ZERO + 1, seen, samples, ZERO)


@subroutine
def read_table(board: Record, attacking: int, seen: Array, samples: Array, count: int) -> int:
    """Adds samples from the position and from all that the table has after it. Returns their new number."""
    key, symmetry = boards.key_and_symmetry(board, attacking)
    work = numbers.work_at(board, key)
    if work < 2 or seen[key & (len(seen) - 1)] == key:  # a leaf, or a transposition
        return count
    seen[key & (len(seen) - 1)] = key
    for move in range(boards.NULL_MOVE + attacking, 2 * board.cells):
        is_legal = move == boards.NULL_MOVE or boards.is_legal(board, move, 1 - attacking)
        if is_legal and numbers.work_at(board, boards.key_after(board, move, 1 - attacking)):
            boards.play(board, move)
            count = read_table(board, 1 - attacking, seen, samples, count)
            boards.unplay(board, move)

    # The key's bits serve as a random number.
    is_kept = (key >> 24) & ((1 << max(ALWAYS_KEPT - work, 0)) - 1) == 0
    if not (attacking and is_kept and count < len(samples)):
        return count
    sample = samples[count]
    sample.number, hint = numbers.look_up(board, key)
    sample.work = work if sample.number < numbers.HOPELESS else MOST_WORK
    sample.winning_cell = boards.from_least_image(board, symmetry, hint) >> 1
    network.tally_lines(board)
    for cell in range(board.cells):
        sample.kinds[cell] = kind_of(board, cell)
    return count + 1


@subroutine
def kind_of(board: Record, cell: int) -> int:
    if board.marks[cell] != EMPTY:
        return OCCUPIED
    kind = FAR_AWAY
    for side in range(2):
        for direction in range(DIRECTIONS):
            shape = network.shape_at(board, 2 * cell + side, direction)
            if shape:
                kind += 1 << 3 * ((SHAPES - 1) * side + shape - 1)
    return kind


# Fitting. Cells of one kind have the same units, so those are worked out once for each kind.


class Batch(NamedTuple):
    samples: Array
    shapes: Array  # [kind, side and shape]: how many directions have it
    cells: Any  # [sample, kind]: how many cells are of it, as a sparse matrix
    far_away: Array  # [sample]: how many empty cells are on no line that has been begun
    winning_kind: Array  # [sample], or -1


def batch_of(samples: Array) -> Batch:
    rows, columns = np.nonzero(samples["kinds"] > FAR_AWAY)
    kinds, places = np.unique(samples["kinds"][rows, columns], return_inverse=True)
    winning = samples["kinds"][np.arange(len(samples)), samples["winning_cell"]]
    is_known = (samples["winning_cell"] >= 0) & (winning > FAR_AWAY)
    return Batch(
        samples=samples,
        shapes=(kinds[:, None] >> 3 * np.arange(COUNTS) & 7).astype(float),
        cells=csr_matrix((np.ones(len(rows)), (rows, places)), (len(samples), len(kinds))),
        far_away=np.sum(samples["kinds"] == FAR_AWAY, axis=1),
        winning_kind=np.where(is_known, np.searchsorted(kinds, winning), -1),
    )


def gradients(weights: dict[str, Array], batch: Batch) -> dict[str, Array]:
    """Of the loss, by backpropagation. The forward pass is that of `network.judge`."""
    units = np.maximum(batch.shapes @ weights["shapes"] + weights["cell_bias"], 0)
    summed = SUM_SCALE * (batch.cells @ units)
    hidden = np.maximum(summed @ weights["hidden"] + weights["hidden_bias"], 0)
    by_work = gradient_by_work(hidden @ weights["work"] + weights["work_bias"], batch.samples)
    by_score = gradient_by_score(units @ weights["move"], batch)

    by_hidden = np.outer(by_work, weights["work"]) * (hidden > 0)
    through_the_sum = batch.cells.T @ (SUM_SCALE * by_hidden @ weights["hidden"].T)
    by_units = (through_the_sum + np.outer(by_score, weights["move"])) * (units > 0)
    return {
        "shapes": batch.shapes.T @ by_units,
        "cell_bias": by_units.sum(axis=0),
        "move": units.T @ by_score,
        "hidden": summed.T @ by_hidden,
        "hidden_bias": by_hidden.sum(axis=0),
        "work": hidden.T @ by_work,
        "work_bias": by_work.sum(),
    }


def gradient_by_work(guess: Array, samples: Array) -> Array:
    """Minus the log of the chance that the true work is where the search saw it, and a Huber loss."""
    work, looks_won = samples["work"], samples["number"] <= 0
    upper = np.where(looks_won, expit((work + 0.5 - guess) / SPREAD), 1)
    lower = expit((np.where(looks_won, work - 0.5, work) - guess) / SPREAD)
    by_chance = (upper * (1 - upper) - lower * (1 - lower)) / SPREAD / np.maximum(upper - lower, 1e-6)
    implied = network.UNIT_WORK + np.log(np.maximum(samples["number"], 1)) / log(network.NUMBER_PER_WORK)
    error = np.clip(guess - np.minimum(implied, MOST_WORK + 1), -2, 2)
    return by_chance + WEIGHT_OF_NUMBERS * error * (samples["number"] > 1)


def gradient_by_score(scores: Array, batch: Batch) -> Array:
    """Cross-entropy. An easy win is mostly the network's own first choice, so it counts for less."""
    is_known = batch.winning_kind >= 0
    weight = is_known * 2.0 ** np.minimum(batch.samples["work"] - ALWAYS_KEPT + 2, 2)
    odds = np.exp(np.minimum(scores, 30))
    expected = odds * (batch.cells.T @ (weight / (batch.cells @ odds + batch.far_away)))
    return expected - np.bincount(batch.winning_kind[is_known], weight[is_known], len(scores))


def fitted(samples: Array) -> Array:
    """By Adam (Kingma and Ba, 2015), from random weights."""
    generator = np.random.default_rng(0)
    weights = {
        "shapes": generator.normal(0, 0.4, (COUNTS, CELL_UNITS)),
        "cell_bias": generator.normal(-0.3, 0.1, CELL_UNITS),
        "move": generator.normal(0, 0.1, CELL_UNITS),
        "hidden": generator.normal(0, 0.15, (CELL_UNITS, HIDDEN_UNITS)),
        "hidden_bias": generator.normal(0.5, 0.1, HIDDEN_UNITS),
        "work": generator.normal(0, 0.2, HIDDEN_UNITS),
        "work_bias": np.array(7.0),
    }
    means, squares = dict.fromkeys(weights, 0.0), dict.fromkeys(weights, 0.0)
    for step in range(1, STEPS + 1):
        rate = LEARNING_RATE * min(1, 2 * (1 - step / STEPS) + 0.01)
        for name, gradient in gradients(weights, batch_of(generator.choice(samples, BATCH))).items():
            means[name] = 0.9 * means[name] + 0.1 * gradient
            squares[name] = 0.99 * squares[name] + 0.01 * gradient**2
            size = np.sqrt(squares[name] / (1 - 0.99**step)) + 1e-6
            weights[name] = weights[name] - rate * means[name] / (1 - 0.9**step) / size

    weights["shapes"] = np.insert(weights["shapes"], [0, SHAPES - 1], 0, axis=0)  # shape 0 adds nothing
    weights["hidden"] = SUM_SCALE * weights["hidden"]
    return np.array([tuple(weights[name] for name in boards.NETWORK.names)], boards.NETWORK)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rounds", nargs="?", type=int, default=2)
    parser.add_argument("--from-zero", action="store_true")
    arguments = parser.parse_args()
    weights = None if arguments.from_zero else network.fitted_weights()
    generator, by_round = random.Random(1), []
    for number in range(1, arguments.rounds + 1):
        openings = [random_opening(generator) for _ in range(OPENINGS)]
        with ThreadPoolExecutor(2) as pool:
            by_round.append(np.concatenate(list(pool.map(partial(samples_from, weights), openings))))
        result = fitted(np.concatenate(by_round[-2:]))
        np.save(network.FILE, result)
        weights = result[0]
        print(f"Round {number}: {len(by_round[-1]):,} positions", flush=True)


if __name__ == "__main__":
    main()
