"""Reviews, opening books, `evaluate_policy` and the page. The page's jobs need Chromium on the PATH."""

import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any

from bitbully_jobs import CONNECT_FOUR, ENGINE, load_search
from sides import Job, Timed, unmatched

import symcount
from symcount import Engine, Game

BOOK_ENGINE = Engine(threads=2, memory_limit=4 << 30)
RUNNING_CLASSES, SAMPLED = {6: 8_231, 8: 91_295}, {6: 40, 8: 200}  # at these plies
LOOK_UPS = 1000
CLICKS = [[4, 0, 8], [0, 1, 2], [1, 3, 5]]  # three openings of 3x3
# A user's first five moves against the engine. Up to symmetry, they begin in each column.
OPENINGS = ["44453", "34456", "24354", "14425"]
SECONDS_TO_THINK = 3

# The seconds from a click on a cell until every figure of the next position is on the page.
_TIME_A_CLICK = """(cell) => new Promise((resolve) => {
  const [status, began] = [document.querySelector("#status").textContent, performance.now()];
  new MutationObserver(() => {
    const waiting = [...document.querySelectorAll("#class-rows td")].some((each) => each.textContent === "·");
    if (!waiting && document.querySelector("#status").textContent !== status)
      requestAnimationFrame(() => resolve((performance.now() - began) / 1000));
  }).observe(document.body, { subtree: true, childList: true });
  document.querySelector(`#cell-${cell}`).dispatchEvent(new MouseEvent("click", { bubbles: true }));
})"""
# The seconds from a click on a cell until the engine's reply is on the page.
_TIME_A_REPLY = """(cell) => new Promise((resolve) => {
  const moves = () => document.querySelectorAll("#moves .move").length;
  const [before, began] = [moves(), performance.now()];
  new MutationObserver(() => {
    if (moves() === before + 2) requestAnimationFrame(() => resolve((performance.now() - began) / 1000));
  }).observe(document.body, { subtree: true, childList: true });
  document.querySelector(`#cell-${cell}`).dispatchEvent(new MouseEvent("click", { bubbles: true }));
})"""


def random_games(count: int, plies: int = 42) -> list[list[int]]:
    generator, games = random.Random(0), []
    for _ in range(count):
        game, moves = CONNECT_FOUR, []
        while game.moves and game.ply < plies:
            moves.append(generator.choice(game.moves))
            game = game.play(moves[-1])
        games.append(moves)
    return games


def in_new_processes(expression: str, each_ply: bool) -> Any:
    """The value before each move of three games. Every process loads its kernels, and that is timed."""

    def values(moves: list[int]) -> list[str]:
        script = (
            "from symcount import *; game = Game.named('connect-four'); "
            f"engine = Engine(threads=2, memory_limit=2 << 30); moves = {moves}; print({expression})"
        )
        return subprocess.check_output([sys.executable, "-c", script], text=True).split()

    @contextmanager
    def side() -> Iterator[Timed]:
        load_search()
        games = random_games(3)
        parts = [moves[:ply] for moves in games for ply in range(len(moves))] if each_ply else games
        yield Timed(lambda: [value for moves in parts for value in values(moves)])

    return side


@contextmanager
def book(max_ply: int) -> Iterator[Timed]:
    load_search()
    yield Timed(lambda: len(symcount.solved_table(CONNECT_FOUR, max_ply=max_ply, engine=BOOK_ENGINE)))


@contextmanager
def sample(ply: int) -> Iterator[Timed]:
    """They share no transposition table, as those of a book do, so the forecast errs high."""
    load_search()
    games = [CONNECT_FOUR.play(*moves) for moves in random_games(SAMPLED[ply], ply)]
    yield Timed(lambda: [symcount.solve(game, engine=ENGINE).plies for game in games])


@contextmanager
def inside_a_book() -> Iterator[Timed]:
    """A book from ply 12, which is quick to make. A look-up costs no less there than from the empty board."""
    root = CONNECT_FOUR.drop("444444333333")
    engine = Engine(table=symcount.solved_table(root, max_ply=16, engine=ENGINE))
    boards = [position.board for position in symcount.iter_positions(root, max_ply=16)]
    games = [root.at(board) for board in random.Random(0).choices(boards, k=LOOK_UPS)]
    yield Timed(lambda: [symcount.solve(game, engine=engine).plies for game in games])


def lopsided(cells: int) -> list[float]:
    """A weight for each cell, with no symmetry."""
    return [1.0 + cell for cell in range(cells)]


@contextmanager
def evaluation(side: int, players: str) -> Iterator[Timed]:
    """The mean over both players is OpenSpiel's exploitability."""
    import numpy as np

    game, weights, in_the_policy = Game.grid((side, side)), np.array(lopsided(side * side)), []

    def policy(boards: Any) -> Any:
        began = time.perf_counter()
        answer = np.tile(weights, (len(boards), 1))
        in_the_policy.append(time.perf_counter() - began)
        return answer

    def mean() -> float:
        found = [symcount.evaluate_policy(game, policy, side=each).exploitability for each in players]
        return round(sum(found) / len(found), 12)

    yield Timed(mean, untimed=in_the_policy)


@contextmanager
def by_open_spiel() -> Iterator[Timed]:
    import pyspiel
    from open_spiel.python.algorithms.exploitability import exploitability
    from open_spiel.python.policy import TabularPolicy

    game = pyspiel.load_game("tic_tac_toe")
    policy = TabularPolicy(game)
    weights = policy.legal_actions_mask * lopsided(9)
    policy.action_probability_array = weights / weights.sum(axis=1, keepdims=True)
    yield Timed(lambda: round(float(exploitability(game, policy)), 12))


@contextmanager
def slowest_on_the_page(timings: Callable[[Any, str], list[float]]) -> Iterator[Timed]:
    """`timings` is given a browser and the address of a new server. Only its largest figure counts."""
    from playwright.sync_api import sync_playwright

    command, untimed = [sys.executable, "-m", "symcount", "explore", "--no-browser", "--threads", "2"], []
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)

    def call() -> list[float]:
        began = time.perf_counter()
        seconds = timings(browser, address)
        untimed.append(time.perf_counter() - began - max(seconds))
        return seconds

    try:
        with sync_playwright() as playwright:
            address = server.stdout.readline().strip()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            yield Timed(call, untimed=untimed)
    finally:
        server.terminate()
        server.wait()  # so that its memory is counted


def clicks(browser: Any, address: str) -> list[float]:
    seconds = []
    for opening in CLICKS:
        page = browser.new_page()
        page.goto(address, wait_until="networkidle")
        seconds += [page.evaluate(_TIME_A_CLICK, cell) for cell in opening]
    return seconds


def replies(columns: str, browser: Any, address: str) -> list[float]:
    """The user is X, hides the values, and plays these columns whatever the engine does."""
    page = browser.new_page()
    page.goto(f"{address}#game=connect-four&engine=O&values=off")
    seconds = []
    for column in columns:
        page.wait_for_timeout(1000 * SECONDS_TO_THINK)
        seconds.append(page.evaluate(_TIME_A_REPLY, int(column) - 1))
    return seconds


def first_replies(columns: str) -> AbstractContextManager[Timed]:
    load_search()  # so that the server finds its kernel compiled
    return slowest_on_the_page(partial(replies, columns))


@contextmanager
def value_of_the_empty_board() -> Iterator[Timed]:
    load_search()
    yield Timed(lambda: symcount.game_value(CONNECT_FOUR, engine=ENGINE))


_EMPTY_BOARD = "game_value: the empty Connect Four board"
_PAGE_JOBS = [
    Job("The page on 3x3, slowest of 9 clicks", partial(slowest_on_the_page, clicks)),
    Job(_EMPTY_BOARD, value_of_the_empty_board),
    *(
        unmatched(f"The page's slowest reply to {columns}", partial(first_replies, columns), _EMPTY_BOARD, 1)
        for columns in OPENINGS
    ),
]
_EACH_PLY, _OPEN_SPIEL = "game_value: reviews, a process for each ply", "OpenSpiel: 3x3 exploitability"
JOBS = [
    Job(_EACH_PLY, in_new_processes("game_value(game.play(*moves), engine=engine)", True), repeats=1),
    Job(
        "Connect Four reviews, a process for each of 3 games",
        in_new_processes("*(move.before for move in review(game, moves, engine=engine))", False),
        _EACH_PLY,
        repeats=1,
    ),
    Job("Connect Four book to ply 4", partial(book, 4), repeats=1, on_request=True),
    Job("Connect Four book to ply 6", partial(book, 6), repeats=1, on_request=True),
    *(
        Job(
            f"Connect Four book, forecast for ply {ply}",
            partial(sample, ply),
            scale=classes / SAMPLED[ply],
            repeats=1,
        )
        for ply, classes in RUNNING_CLASSES.items()
    ),
    Job("One `solve` inside a book", inside_a_book, scale=1 / LOOK_UPS),
    Job(_OPEN_SPIEL, by_open_spiel, repeats=1),
    Job("3x3 `evaluate_policy`, both sides", partial(evaluation, 3, "XO"), _OPEN_SPIEL),
    unmatched("4x4 `evaluate_policy`, one side", partial(evaluation, 4, "X")),
    *(_PAGE_JOBS if shutil.which("chromium") else []),
]
