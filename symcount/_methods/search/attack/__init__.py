"""Proves that a player can force a line: proof numbers, sequences of fours and relevance zones.

It takes games without gravity in which the players take turns and want lines: with own pieces, or with either
piece and a maker.
"""

from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np

from symcount._methods.search.attack import board as layout
from symcount._methods.search.attack import lemmas, numbers
from symcount._methods.search.machine import Record
from symcount._methods.search.searcher import Attempt, Searcher
from symcount._rules.automorphisms import widest_group
from symcount._rules.start import Move, Start
from symcount._rules.text import BLOCKED, OPPONENT
from symcount._runtime.tasks import Array
from symcount._walks.proving import too_large

_FEWEST_LEMMAS, _STEPS_IN_A_LEMMA = 1 << 10, 48


def attack_for(start: Start, player: str, keeps_proofs: bool) -> "Attack | None":
    rules = start.rules
    is_able = rules.variants.keys() <= {"maker", "blocked", "pattern", "pieces"} and not rules.below
    is_able &= rules.pieces == "own" or (rules.pieces == "either" and rules.maker is not None)
    lengths = list(map(len, rules.lines))
    if not (is_able and lengths and rules.maker in (None, player) and max(lengths) <= layout.LONGEST_LINE):
        return None
    fits = 2 * len(lengths) <= layout.MOST_GOALS and 2 * sum(lengths) <= layout.MOST_ENTRIES
    return Attack(start, player, keeps_proofs) if fits else None


class Attack(Searcher):
    """Its question is a position."""

    name, bucket_words, nodes_in_a_bucket = "attack", numbers.BUCKET_WORDS, 64
    refile, pace = staticmethod(numbers.refile), 3

    def __init__(self, start: Start, player: str, keeps_proofs: bool) -> None:
        super().__init__()
        self.rules, self.player, self._keeps_proofs = start.rules, player, keeps_proofs
        most = min(layout.MOST_SYMMETRIES, layout.MOST_ENTRIES // 2 // self.rules.cells)
        self.symmetries = widest_group(self.rules, most)
        self.lemmas = self._room_for(_FEWEST_LEMMAS)
        self.nodes_written: dict[int, int] = {}  # for each lemma, its node in the proof
        self._fields, self._boards = self._describe(), list[Record]()
        self._tuning = np.array([tuple(numbers.TUNING.values())], numbers.TUNING_FIELDS)[0]

    def attempt(self, thread: int, position: Start) -> Attempt:
        while len(self._boards) <= thread:
            self._boards.append(np.zeros(1, layout.BOARD)[0])
            for name, value in self._fields.items():
                if np.ndim(value):
                    self._boards[-1][name][..., : np.shape(value)[-1]] = value
                else:
                    self._boards[-1][name] = value
        board, known, attacking = self._boards[thread], self.lemmas, int(position.turn == self.player)
        marks = np.array(["XO".find(mark) for mark in position.marks])
        return Attempt(board, lambda: numbers.attack(board, known, self._tuning, marks, attacking))

    def move(self, position: Start, board: Record) -> Move | None:
        """The first of the win that a thread has found, if the attacker is next."""
        move = int(board["line"][board["length"] - 1])
        return position.move(move >> 1, "XO"[move & 1]) if position.turn == self.player else None

    @property
    def identity(self) -> object:
        return (
            self.player,
            self._keeps_proofs,
            self.rules.pieces,
            self.rules.maker,
            self.rules.lines,
            self.symmetries,
        )

    @property
    def size(self) -> int:
        return self.table.nbytes + self._lemma_bytes

    def make_room(self, nodes: int, fits: Callable[[int], bool]) -> None:
        """Lemmas come before numbers. When they can grow no more, those that took least work are dropped."""
        super().make_room(nodes, lambda size: fits(size + max(self._lemma_bytes, size)))
        known = self.lemmas
        count = min(int(known.used[0]), len(known.heads))
        if count < len(known.heads) and known.used[1] <= len(known.steps):
            return
        if 2 * len(known.heads) <= lemmas.MOST_LEMMAS and fits(self.table.nbytes + 3 * self._lemma_bytes):
            self.lemmas = self._room_for(2 * len(known.heads))
            self._keep(known, np.ones(count, bool))
            return
        self.nodes_written.clear()
        for share in 16, 256:
            wanted = np.zeros(count, bool)
            wanted[np.argsort(known.heads["work"][:count], kind="stable")[count - count // share - 1 :]] = (
                True
            )
            if self._keeps_proofs:
                lemmas.add_supports(known, wanted)
            known.slots[:] = 0
            self._keep(known, wanted)
            if max(known.used / [len(known.heads), len(known.steps)]) < 0.9:
                return
            count = int(known.used[0])
        raise too_large(count)

    def saved(self) -> dict[str, Array]:
        """The lemmas are one array, so that they are saved whole or not at all."""
        known = self.lemmas
        count, size = np.minimum(known.used, [len(known.heads), len(known.steps)])
        parts = np.array([count, size], "<i8"), known.heads[:count], known.steps[:size], known.boards[:count]
        return super().saved() | {
            "lemmas": np.concatenate([part.reshape(-1).view(np.uint8) for part in parts])
        }

    def restore(self, saved: dict[str, Array]) -> None:
        super().restore(saved)
        count, size = map(int, saved["lemmas"][:16].view("<i8"))
        _, heads, steps, boards = np.split(
            np.array(saved["lemmas"]), np.cumsum([16, count * lemmas.HEAD.itemsize, 4 * size])
        )
        old = self.lemmas._replace(
            heads=heads.view(lemmas.HEAD),
            steps=steps.copy().view(np.int32),
            boards=boards.view(np.int8).reshape(count, -1),
        )
        self.lemmas = self._room_for(max(count, size // _STEPS_IN_A_LEMMA) * 5 // 4 + _FEWEST_LEMMAS)
        self._keep(old, np.ones(count, bool))

    @property
    def _lemma_bytes(self) -> int:
        return sum(array.nbytes for array in self.lemmas)

    def _room_for(self, count: int) -> lemmas.Lemmas:
        return lemmas.room_for(count, count * _STEPS_IN_A_LEMMA + 64 * self.rules.cells, self.rules.cells)

    def _keep(self, old: lemmas.Lemmas, wanted: Array) -> None:
        wanted[0] = False
        lemmas.copy(old, self.lemmas, np.cumsum(wanted) * wanted, self._keeps_proofs)

    def _describe(self) -> dict[str, Any]:
        """The fields of a board that are not 0 when it is empty."""
        rules, side, is_either = self.rules, "XO".index(self.player), self.rules.pieces == "either"
        marks = [mark for mark in (self.player, OPPONENT[self.player]) if mark in rules.marks_that_count]
        goals = [[2 * cell + "XO".index(mark) for cell in line] for mark in marks for line in rules.lines]
        lacks, moves = np.array(list(map(len, goals))), np.array(list(chain(*goals)))
        own_goals, moved = len(goals) if is_either else len(rules.lines), np.array(self.symmetries)
        # Any odd multiplier would do. A fixed one keeps the hashes in a checkpoint valid.
        keys = np.arange(1, 2 * rules.cells + 1, dtype=np.uint64)
        for _ in range(3):
            keys = keys * np.uint64(0x9E3779B97F4A7C15)
            keys ^= keys >> np.uint64(29)
        fields: dict[str, Any] = {
            "cells": rules.cells, "goals": len(goals), "own_goals": own_goals, "longest": lacks.max(),
            "side": side, "either": is_either, "symmetries": len(moved),
            "player_of": [0, 0] if is_either else [side, 1 - side],
            "goal_from": np.cumsum([0, *lacks]), "goal_moves": moves,
            "move_from": np.cumsum([0, *np.bincount(moves, minlength=2 * rules.cells)]),
            "move_goals": np.repeat(np.arange(len(goals)), lacks)[np.argsort(moves, kind="stable")],
            "moved": moved.ravel(),
            "zobrist": keys.view(np.int64).reshape(-1, 2)[moved.T].transpose(0, 2, 1).ravel(),
            "marks": [2 if mark == BLOCKED else layout.EMPTY for mark in rules.empty_board], "lacks": lacks,
        }  # fmt: skip
        for name, lack in ("one", 1), ("two", 2):
            short = np.flatnonzero(lacks[:own_goals] == lack)
            fields[f"{name}s"] = [short, short + own_goals]
            fields[f"{name}_count"] = [len(short), len(short) * (len(goals) > own_goals)]
        return fields
