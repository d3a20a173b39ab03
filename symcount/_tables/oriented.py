"""From whole boards, in any orientation, to what a store has for them."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import product

import numpy as np

from symcount._rules.arrays import Array, boards_of, parts
from symcount._rules.rules import Rules
from symcount._rules.start import Move, Start
from symcount._rules.symmetry import image
from symcount._rules.text import CODES, EMPTY
from symcount._runtime.machine import usable_cores
from symcount._tables import Labels
from symcount._tables.stores import NO_SCORE, Store

NO_VALUE, NO_PLIES = -128, -1
# How much is told of the moves. With FASTEST, `best` holds 2 for a fastest move and 1 for another best one.
NO_MOVES, BEST, FASTEST = range(3)


def no_labels(boards: int, rules: Rules, detail: int) -> Labels:
    return Labels(
        reachable=np.zeros(boards, bool),
        value=np.full(boards, NO_VALUE, np.int8),
        plies=np.full(boards, NO_PLIES, np.int16),
        best=np.zeros(
            (boards, *(shape_of_moves(rules) if detail else (0,))), np.int8 if detail == FASTEST else bool
        ),
    )


def shape_of_moves(rules: Rules) -> tuple[int, ...]:
    """With either piece, each cell has a move for O and then one for X."""
    return (rules.cells, 2) if rules.pieces == "either" else (rules.cells,)


class Oriented:
    def __init__(self, start: Start, store: Store) -> None:
        self.start, self.store = start, store
        depths = range(len(start.empty) + 1)
        self._movers = np.array([CODES[start.mover(depth)] for depth in depths], np.int8)
        self._flips = np.array(list(map(start.flip, depths)), np.int8)
        self._puts = np.array([[CODES[mark] for mark in start.puts(depth)] for depth in depths], np.int8).T

    def labels(self, boards: Array, detail: int = BEST, threads: int | None = 1) -> Labels:
        """Without moves, which take most of the time, `best` has no columns. No `threads` is all cores."""
        start = self.start
        labels = no_labels(len(boards), start.rules, detail)

        def fill(part: slice) -> None:
            scores, after = self._scores(boards[part], detail != NO_MOVES)
            reached, signs = scores != NO_SCORE, np.sign(scores)
            depth = ((boards[part] != 0).sum(axis=1, dtype=np.int16) - start.ply) * reached
            plies = len(start.empty) - depth + abs(signs) - abs(scores)
            labels.reachable[part] = reached
            labels.value[part] = np.where(reached, signs * self._movers[depth], NO_VALUE)
            labels.plies[part] = np.where(reached, plies, NO_PLIES)
            kept = np.where(plies, signs * self._flips[depth], 2)  # a finished game has no move
            best = (after != NO_SCORE) & (np.sign(after) == kept[:, None])
            if detail == FASTEST:
                best = best * (1 + (after == (scores * self._flips[depth])[:, None]))
            labels.best[part] = np.moveaxis(best, 0, -1).reshape(labels.best[part].shape)

        runs = list(parts(len(boards), start.rules.cells))
        threads = (threads or usable_cores()) if len(runs) > 1 else 1
        with ThreadPoolExecutor(threads, "symcount") as pool:
            list((pool.map if threads > 1 else map)(fill, runs))
        return labels

    def moves_of(self, position: Start) -> tuple[int, dict[Move, int]] | None:
        """One board's score, and the score after each of its moves."""
        (score,), after = self._scores(boards_of(position.marks, len(position.marks)), True)
        if score == NO_SCORE:
            return None
        by_mark, marks = after[:, 0].tolist(), position.puts(0)
        legal = () if abs(score) > len(position.empty) else product(position.empty, range(len(marks)))
        moves = {position.move(cell, marks[i]): by_mark[i][cell] for cell, i in legal}
        return int(score), {move: reply for move, reply in moves.items() if reply != NO_SCORE}

    def _scores(self, boards: Array, with_moves: bool) -> tuple[Array, Array]:
        """As `Store.look_up`, for a board that is some image of one that play reaches. The scores after
        moves are [mark, board, cell]."""
        found = [self._in_any_image(boards, puts) for puts in (self._puts if with_moves else [None])]
        return found[0][0], np.stack([after for _, after in found]) if found[1:] else found[0][1][None]

    def _in_any_image(self, boards: Array, puts: Array | None) -> tuple[Array, Array]:
        start, first = self.start, CODES[self.start.sides[0]]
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
        board, empty = boards_of(start.marks, start.rules.cells)[0], np.array(list(start.marks)) == EMPTY
        carriers = {image(start.marks, g): np.array(g, np.int16) for g in start.rules.group}
        return [(g[~empty], board[~empty], g[empty]) for g in carriers.values()]
