"""From whole boards, in any orientation, to what a store has for them."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial

import numpy as np

from symcount._rules.arrays import Array, boards_of, parts
from symcount._rules.rules import Rules
from symcount._rules.start import Move, Start
from symcount._rules.symmetry import image
from symcount._rules.text import CODES, EMPTY
from symcount._runtime.machine import usable_cores
from symcount._tables import ALLOWS, Labels
from symcount._tables.stores import NO_SCORE, Store

NO_VALUE, NO_PLIES = -128, -1
# The `detail` of labels: how much they tell of the moves. With FASTEST, `Labels.best` holds a grade in place
# of a boolean: 2 for a fastest move, and 1 for any other best move.
NO_MOVES, BEST, FASTEST = range(3)  # BEST and FASTEST also serve as those two grades
_NO_SIGN = 2  # equal to the sign of no score, so that no move matches it


def no_labels(boards: int, rules: Rules, detail: int) -> Labels:
    """The labels of boards that play cannot reach."""
    moves = (0,) if detail == NO_MOVES else shape_of_moves(rules)
    return Labels(
        reachable=np.zeros(boards, bool),
        value=np.full(boards, NO_VALUE, np.int8),
        plies=np.full(boards, NO_PLIES, np.int16),
        best=np.zeros((boards, *moves), np.int8 if detail == FASTEST else bool),
    )


def shape_of_moves(rules: Rules) -> tuple[int, ...]:
    """With either piece, each cell has a move for O and then one for X."""
    return (rules.cells, 2) if rules.pieces == "either" else (rules.cells,)


class Oriented:
    """A store knows only the cells that were empty at its start. This takes whole boards."""

    def __init__(self, start: Start, store: Store) -> None:
        ALLOWS.require(start.rules, "a solved table")
        self.start = start
        self.store = store
        depths = range(len(start.empty) + 1)
        # By depth: who is next; -1 if the turn then passes, and else 1; and the marks that a move can put,
        # as [choice of mark, depth].
        self._movers = np.array([CODES[start.mover(depth)] for depth in depths], np.int8)
        self._flips = np.array(list(map(start.flip, depths)), np.int8)
        self._puts = np.array([[CODES[mark] for mark in start.puts(depth)] for depth in depths], np.int8).T

    def labels(self, boards: Array, detail: int = BEST, threads: int | None = 1) -> Labels:
        """With NO_MOVES, which is much quicker, `best` has no columns. `threads=None` uses every core."""
        labels = no_labels(len(boards), self.start.rules, detail)
        self._in_parts(partial(self._fill, labels, boards, detail), len(boards), threads)
        return labels

    def _in_parts(self, work: Callable[[slice], None], boards: int, threads: int | None) -> None:
        """Cuts the boards into batches, and shares those among the threads. `parts` sets their size."""
        runs = list(parts(boards, self.start.rules.cells))
        threads = (threads or usable_cores()) if len(runs) > 1 else 1
        with ThreadPoolExecutor(threads, "symcount") as pool:
            run_all = pool.map if threads > 1 else map
            list(run_all(work, runs))

    def _fill(self, labels: Labels, boards: Array, detail: int, part: slice) -> None:
        scores, after = self._scores(boards[part], with_moves=detail != NO_MOVES)
        is_reached = scores != NO_SCORE
        signs = np.sign(scores)
        # The rows are short. On those, `einsum` is quicker than `sum`, and `repeat` than broadcasting.
        marks = np.einsum("bc->b", boards[part] != 0, dtype=np.int16)
        depths = np.where(is_reached, marks - self.start.ply, 0)
        # A draw fills the board. A win leaves one cell fewer than its score.
        plies = len(self.start.empty) - depths - (abs(scores) - abs(signs))
        labels.reachable[part] = is_reached
        labels.value[part] = np.where(is_reached, signs * self._movers.take(depths), NO_VALUE)
        labels.plies[part] = np.where(is_reached, plies, NO_PLIES)

        flips = self._flips.take(depths)
        sign_to_keep = np.where(plies, signs * flips, _NO_SIGN)  # a finished game has no move
        keeps_sign = np.sign(after) == sign_to_keep.repeat(after.shape[2]).reshape(after.shape[1:])
        best = (after != NO_SCORE) & keeps_sign
        if detail == FASTEST:
            is_fastest = after == (scores * flips)[:, None]
            best = np.where(best & is_fastest, FASTEST, best)
        labels.best[part] = np.moveaxis(best, 0, -1).reshape(labels.best[part].shape)

    def best_within(self, boards: Array, legal: Array, plies: int, threads: int | None) -> Array:
        """The moves [board, cell, mark] of a player who sees so many plies ahead, on unfinished boards.

        Those are the moves that force a win within the plies. Failing that, they are the moves that let the
        other side force none. Failing that, they are all the legal moves.
        """
        chosen = np.empty_like(legal)

        def choose(part: slice) -> None:
            _, after = self._scores(boards[part], with_moves=True)
            depths = np.count_nonzero(boards[part], axis=1) - self.start.ply
            scores = np.moveaxis(after, 0, -1) * self._flips[depths, None, None]  # for the player who moves
            # A win's score is one more than the cells that stay empty, so a sooner win scores more.
            least_in_sight = np.maximum(len(self.start.empty) - depths + 1 - plies, 1)[:, None, None]
            wins = legal[part] & (scores >= least_in_sight)
            safe = legal[part] & (scores > -least_in_sight)
            safe_or_any = np.where(safe.any(axis=(1, 2), keepdims=True), safe, legal[part])
            chosen[part] = np.where(wins.any(axis=(1, 2), keepdims=True), wins, safe_or_any)

        self._in_parts(choose, len(boards), threads)
        return chosen

    def scores_around(self, position: Start) -> tuple[int, dict[Move, int]] | None:
        """A position's score, and the score after each of its moves. None if the store lacks the position."""
        if position.play.swapped != self.start.play.swapped:  # the other player began
            return None
        (score,), after = self._scores(boards_of(position.marks, len(position.marks)), with_moves=True)
        if score == NO_SCORE:
            return None
        is_over = abs(score) > len(position.empty)  # only a game that is already won scores so much
        by_mark = dict(zip(position.puts(0), after[:, 0].tolist(), strict=True))
        by_move = {
            position.move(cell, mark): scores[cell]
            for cell in (() if is_over else position.empty)
            for mark, scores in by_mark.items()
            if scores[cell] != NO_SCORE
        }
        return int(score), by_move

    def _scores(self, boards: Array, with_moves: bool) -> tuple[Array, Array]:
        """Each board's score, and the scores after its moves as [mark, board, cell]."""
        if with_moves and len(self._puts) > 1:  # either piece
            scores, after = zip(*(self._in_any_image(boards, puts) for puts in self._puts), strict=True)
            return scores[0], np.stack(after)
        own_scores, own_after = self._in_any_image(boards, self._puts[0] if with_moves else None)
        return own_scores, own_after[None]

    def _in_any_image(self, boards: Array, puts: Array | None) -> tuple[Array, Array]:
        """As `Store.look_up`, for boards that may follow from any image of the start."""
        start = self.start
        first = CODES[start.sides[0]]
        if len(start.empty) == start.rules.cells:
            return self.store.look_up(boards, first, puts)
        scores = np.full(len(boards), NO_SCORE, np.int16)
        after = np.full((len(boards), 0) if puts is None else boards.shape, NO_SCORE, np.int16)
        for given, marks, empty in self._starts:
            rows = np.flatnonzero((boards[:, given] == marks).all(axis=1) & (scores == NO_SCORE))
            if len(rows):
                scores[rows], moves = self.store.look_up(boards[rows[:, None], empty], first, puts)
                after[rows[:, None], empty[: moves.shape[1]]] = moves
        return scores, after

    @cached_property
    def _starts(self) -> list[tuple[Array, Array, Array]]:
        """For each image of the start: the cells that are not empty, their marks, and the empty cells."""
        start = self.start
        board = boards_of(start.marks, start.rules.cells)[0]
        empty = np.array(list(start.marks)) == EMPTY
        carriers = {image(start.marks, g): np.array(g, np.int16) for g in start.rules.group}
        return [(g[~empty], board[~empty], g[empty]) for g in carriers.values()]
