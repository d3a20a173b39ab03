"""Fits the network that steers `attack`, and writes it into the package.

    python benchmarks/fit_network.py                  two more rounds, from the weights that the package has
    python benchmarks/fit_network.py 10 --from-zero   begins with random weights

Each round searches seeded random openings of several games, and reads the positions that were visited from
the search's table. It then fits the network to four things, and the result steers the next round:

- the work that a position took, if it came to look won, or else that it takes more than it has had;
- the proof number that the search left it with, which sees further ahead than the network does;
- the move that won;
- the defender's hardest reply.

A round takes about three minutes on two cores. No public function shows the table, so this looks inside
symcount.
"""

from __future__ import annotations

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import exp, log

import numpy as np
from network_gradients import WORKSPACE, add_gradient

from symcount import Game
from symcount._game import start_of
from symcount._methods.search.attack import Attack, guesses, network, numbers, steering
from symcount._methods.search.attack import board as boards
from symcount._methods.search.attack.board import ATTACKER, DEFENDER, EMPTY, NETWORK, NONE, NULL_MOVE
from symcount._methods.search.control import ZERO, Record
from symcount._methods.search.rounds import connect
from symcount._methods.search.table import MOST_WORK
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.tasks import Array

# Each game, with its share of the openings.
GAMES = [
    (Game.named("gomoku"), 0.52),
    (Game.named("qubic"), 0.12),
    (Game.named("order-and-chaos"), 0.16),
    (Game.grid((4, 9), 4), 0.07),
    (Game.grid((5, 6), 4), 0.02),
    (Game.grid((7, 7), pattern="XXXX/X..."), 0.03),
    (Game.grid((6, 6), pattern="XXX./..XX"), 0.03),
    (Game.grid((10, 10), 5), 0.05),
]
STARTS = [start_of(game) for game, _ in GAMES]
OPENINGS = 400  # in a round
NODES = 5_000_000  # for each opening
ALWAYS_KEPT = 8  # a position with less work than this is kept with half the chance for each step less
THREADS = 2

STEPS, BATCH, LEARNING_RATE = 4000, 256, 0.003
SPREAD = 0.8  # of the true work about the network's guess, which is taken to be logistic
WEIGHT_OF_NUMBERS = 0.3
WEIGHT_OF_MOVES = 0.3

SAMPLE = np.dtype(
    [
        ("game", np.int16),
        ("marks", np.int8, max(start.rules.cells for start in STARTS)),
        ("attacking", np.int8),
        ("work", np.int8),
        ("number", np.float32),
        ("move", np.int16),  # that won, or the hardest reply, or NONE
    ]
)


# Searching, and reading the table.


def samples_from(weights: Array, seed: int) -> Array:
    """The positions from the search of one random opening."""
    generator = np.random.default_rng(seed)
    game = generator.choice(len(GAMES), p=[share for _, share in GAMES])
    attack = Attack(STARTS[game], "X", keeps_proofs=False)
    for _ in range(3):  # the table grows by steps
        attack.make_room(NODES, lambda size: True)
    attempt = attack.attempt(0, STARTS[game])
    board = attempt.state
    board["network"] = weights
    signals = connect([attempt], attack, NODES)
    # Each move of the opening has the best score after this noise is added, so good moves are the likeliest.
    noise = generator.gumbel(0, 1.3, (generator.choice([2, 4, 4, 4, 6, 6]), 2 * board["cells"]))
    samples = np.zeros(12_000, SAMPLE)
    samples["game"] = game
    count = search_and_read(board, noise, np.zeros(1 << 19, np.int64), samples)
    del signals  # the kernel had only its address
    return samples[:count].copy()


@borrowing
def search_and_read(board: Record, noise: Array, seen: Array, samples: Array) -> int:
    for ply in range(len(noise)):
        network.guess_work(board)
        network.guess_moves(board, ply % 2)
        for move in range(2 * board.cells):
            noise[ply, move] += board.scores[move] if boards.is_legal(board, move, ply % 2) else -np.inf
        boards.play(board, np.argmax(noise[ply]))
    number = 1.0
    while 0 < number < numbers.HOPELESS:
        number = steering.estimate(board, ZERO, ZERO + 1, 1.5 * number + 3)
    return read_table(board, ZERO + 1, seen, samples, ZERO)


@subroutine
def read_table(board: Record, attacking: int, seen: Array, samples: Array, count: int) -> int:
    """Adds samples from the position and from all that the table has after it. Returns their new number."""
    key, symmetry = boards.key_and_symmetry(board, attacking)
    if seen[key & (len(seen) - 1)] == key:
        return count
    seen[key & (len(seen) - 1)] = key
    work = numbers.work_at(board, key)
    is_leaf = work < 2
    hardest, greatest = NONE, (0.0, 1)  # a reply is harder if it has a higher number, or else took more work
    for move in range(NULL_MOVE + attacking, 0 if is_leaf else 2 * board.cells):
        if move == NULL_MOVE or boards.is_legal(board, move, 1 - attacking):
            childs_key = boards.key_after(board, move, 1 - attacking)
            childs_work = numbers.work_at(board, childs_key)
            hardness = max(numbers.look_up(board, childs_key)[0], 0.0), childs_work
            if move != NULL_MOVE and hardness > greatest:
                hardest, greatest = move, hardness
            if childs_work:
                boards.play(board, move)
                count = read_table(board, 1 - attacking, seen, samples, count)
                boards.unplay(board, move)

    number, hint = numbers.look_up(board, key)
    teaches = (number > 0 or not is_leaf) if attacking else hardest != NONE
    # The key's bits serve as a random number.
    is_kept = (key >> 24) & ((1 << max(ALWAYS_KEPT - work, 0)) - 1) == 0
    if not (teaches and is_kept and count < len(samples)):
        return count
    sample = samples[count]
    sample.attacking, sample.number = attacking, number
    sample.work = work if number < numbers.HOPELESS else MOST_WORK
    sample.move = boards.from_least_image(board, symmetry, hint) if attacking else hardest
    for cell in range(board.cells):
        sample.marks[cell] = board.marks[cell]
    return count + 1


# Fitting.


@borrowing
def add_gradients(board: Record, space: Record, samples: Array, losses: Array) -> None:
    """For samples of the board's game. It adds to the `losses` of the work and of each player's moves."""
    for sample in samples:
        for cell in range(board.cells):
            if sample.marks[cell] != EMPTY:
                boards.put(board, 2 * cell + sample.marks[cell])
        player = ATTACKER if sample.attacking else DEFENDER
        work = network.guess_work(board)
        network.guess_moves(board, player)
        by_work = gradient_by_work(work, sample, losses[0]) if sample.attacking else 0.0
        find_gradient_by_scores(board, space, sample, player, losses[1 + player])
        add_gradient(board, space, by_work, player)
        for cell in range(board.cells - 1, -1, -1):
            if sample.marks[cell] != EMPTY:
                boards.take_back(board, 2 * cell + sample.marks[cell])


@subroutine
def gradient_by_work(guess: float, sample: Record, loss: Array) -> float:
    """Minus the log of the chance that the true work is where the search saw it, and a Huber loss."""
    looks_won = sample.number <= 0
    upper = logistic(sample.work + 0.5 - guess) if looks_won else 1.0
    lower = logistic(sample.work - (0.5 if looks_won else 0.0) - guess)
    loss[0] -= log(max(upper - lower, 1e-9))
    loss[1] += 1
    by_guess = (1 - upper - lower) / SPREAD
    if sample.number > 1:
        implied = guesses.UNIT_WORK + log(sample.number) / log(guesses.NUMBER_PER_WORK)
        by_guess += WEIGHT_OF_NUMBERS * min(max(guess - min(implied, MOST_WORK + 1), -2.0), 2.0)
    return by_guess


@subroutine
def logistic(difference: float) -> float:
    return 1 / (1 + exp(-difference / SPREAD))


@subroutine
def find_gradient_by_scores(board: Record, space: Record, sample: Record, player: int, loss: Array) -> None:
    """Cross-entropy. An easy position mostly repeats the network's first choice, so it counts for less."""
    weight = WEIGHT_OF_MOVES * 2.0 ** min(sample.work - ALWAYS_KEPT + 1, 2) * (sample.move != NONE)
    best = -np.inf
    for place in range(board.receiver_count):
        best = max(best, board.scores[network.move_of(board, place, player)])
    all_odds = 1e-30
    for place in range(board.receiver_count):
        space.by_scores[place] = odds = exp(
            max(board.scores[network.move_of(board, place, player)] - best, -20)
        )
        all_odds += odds
    for place in range(board.receiver_count):
        chance = space.by_scores[place] / all_odds
        is_right = network.move_of(board, place, player) == sample.move
        space.by_scores[place] = weight * (chance - is_right)
        if is_right:
            loss[0] -= weight * log(chance)
            loss[1] += weight


class Learner:
    """One thread's boards, with which it works out gradients."""

    def __init__(self) -> None:
        self.boards = [Attack(start, "X", keeps_proofs=False).attempt(0, start).state for start in STARTS]
        self.space = np.zeros(1, WORKSPACE)
        self.losses = np.zeros((3, 2))  # each as a sum, and the weight of the samples in it

    def gradient(self, weights: Array, samples: Array) -> Array:
        gradient = self.space["gradient"].view(np.float32)
        gradient[:] = 0
        self.space["transposed_mix"] = weights["mix"].transpose(0, 2, 1)
        for game, board in enumerate(self.boards):
            board["network"] = weights
            add_gradients(board, self.space[0], samples[samples["game"] == game], self.losses)
        return gradient


def fitted(weights: Array, samples: Array, pool: ThreadPoolExecutor) -> Array:
    """By Adam (Kingma and Ba, 2015). It prints the losses over the last tenth of the steps."""
    generator = np.random.default_rng(0)
    learners = [Learner() for _ in range(THREADS)]
    result = np.array([weights], NETWORK)
    flat = result.view(np.float32)
    mean, square = np.zeros_like(flat), np.zeros_like(flat)
    for step in range(1, STEPS + 1):
        batches = samples[generator.integers(len(samples), size=(THREADS, BATCH // THREADS))]
        gradient = sum(pool.map(Learner.gradient, learners, [result[0]] * THREADS, batches))
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.99 * square + 0.01 * gradient**2
        rate = LEARNING_RATE * min(step / 200, 1, 1.5 * (1 - step / STEPS))
        flat -= rate * mean / (np.sqrt(square) + 1e-3)
        if step == STEPS * 9 // 10:
            for learner in learners:
                learner.losses[:] = 0
    work, attack, reply = np.divide(*sum(learner.losses for learner in learners).T)
    print(f"{len(samples):,} positions. Losses: work {work:.3f}, attack {attack:.3f}, reply {reply:.3f}")
    return result[0]


def random_weights() -> Array:
    generator = np.random.default_rng(0)
    spreads = {
        "unbegun": 0.02,
        "line": 0.1,
        "line_bias": 0.5,
        "mix": 0.04,
        "moves": 0.05,
        "hidden": 0.1,
        "work": 0.05,
    }
    weights = np.zeros(1, NETWORK)[0]
    for name, spread in spreads.items():
        weights[name] = generator.normal(0, spread, NETWORK[name].shape)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rounds", nargs="?", type=int, default=2)
    parser.add_argument("--from-zero", action="store_true")
    arguments = parser.parse_args()
    weights = random_weights() if arguments.from_zero else network.fitted_weights()
    by_round = []
    with ThreadPoolExecutor(THREADS) as pool:
        for first in range(0, arguments.rounds * OPENINGS, OPENINGS):
            found = pool.map(partial(samples_from, weights), range(first, first + OPENINGS))
            by_round.append(np.concatenate(list(found)))
            weights = fitted(weights, np.concatenate(by_round[-3:]), pool)
            np.save(network.FILE, np.array([weights]))


if __name__ == "__main__":
    main()
