"""Proves that a player, the *attacker*, can force a line against any play by the *defender*.

The defender has too many replies to try them all, so it first plays a *null move*, or pass. If the attacker
then wins, that win has a *relevance zone*, and only the replies inside the zone need proofs of their own (Wu
and Lin, 2010). The attacker's moves are chosen by a depth-first proof-number search (Allis, 1994; Nagai,
2002), which has threat-space search as its leaf test.

A YES is sound because it is built only from moves that were played on the board, from zones, and from
positions that were proved earlier and stored in full. All the rest is guesswork, which can cost time or hide
a win but never make a false one. So a NO proves nothing.

What makes a win sound, in the order to read it:

    board.py     a position, and the making and taking back of moves
    path.py      the line of play from the root, with the children of each position on it
    fours.py     finds a win by a sequence of *fours*, which are moves that leave a line one short
    zones.py     relevance zones
    wins.py      the search, which puts a win together from the attacker's move or the defender's replies
    lemmas.py    the store of proved positions
    proof.py     writes them as the nodes of a proof file

What only steers:

    steering.py  the proof-number search, and the attacker's turn in it
    replies.py   the defender's turn
    guesses.py   the first guess at a leaf, and the order of the moves
    threats.py   threat-space search
    network.py   the neural network that makes those guesses
    numbers.py   the transposition table of proof numbers

It takes games without gravity in which the players alternate and want lines: with own pieces, or with either
piece and a maker.
"""

from collections.abc import Callable

import numpy as np

from symcount._methods.search.attack import board as boards
from symcount._methods.search.attack import guesses, lemmas, network, numbers, wins
from symcount._methods.search.control import Record
from symcount._methods.search.scope import USUAL_RULES
from symcount._methods.search.searcher import Attempt, Searcher
from symcount._rules.automorphisms import widest_group
from symcount._rules.start import Move, Start
from symcount._runtime.tasks import Array
from symcount._walks.proving import too_large

_ALLOWS = USUAL_RULES | {"pieces"}

_FEWEST_LEMMAS = 1 << 10
_STEP_WORDS_PER_LEMMA = 48
_FULLEST_AFTER_DROPPING = 0.9
_MOST_DROPS_IN_VAIN = 50


def attack_for(start: Start, player: str, keeps_proofs: bool) -> "Attack | None":
    """None if the rules or the size of the game rule it out."""
    rules = start.rules
    if rules.below or not _ALLOWS.covers(rules):  # `below` means gravity
        return None
    has_suitable_pieces = rules.pieces == "own" or (rules.pieces == "either" and rules.maker is not None)
    if not has_suitable_pieces or rules.maker not in (None, player):
        return None
    lengths = list(map(len, rules.lines))
    if not lengths or max(lengths) > boards.LONGEST_LINE:
        return None
    fits = 2 * len(lengths) <= boards.MOST_LINES and 2 * sum(lengths) <= boards.MOST_ENTRIES
    return Attack(start, player, keeps_proofs) if fits else None


class Attack(Searcher):
    """Its table holds the proof numbers. With `keeps_proofs`, it drops no lemma that another rests on."""

    name = "attack"
    bucket_words = numbers.BUCKET_WORDS
    nodes_per_bucket = 64
    relative_speed = 3
    rehash = staticmethod(numbers.rehash)

    def __init__(self, start: Start, player: str, keeps_proofs: bool) -> None:
        super().__init__()
        self.rules = start.rules
        self.player = player
        self._keeps_proofs = keeps_proofs
        most_symmetries = min(boards.MOST_SYMMETRIES, boards.MOST_ENTRIES // 2 // self.rules.cells)
        self.symmetries = widest_group(self.rules, most_symmetries)
        self.lemmas = self._room_for(_FEWEST_LEMMAS)
        self.nodes_written: dict[int, int] = {}  # for each lemma, its node in the proof file
        self._fields = boards.fields_when_empty(self.rules, player, self.symmetries)
        self._fields["network"] = network.fitted_weights()
        self._fields["first_scores"] = guesses.first_scores(self.rules)
        self._most_kept = self._drops_in_vain = 0  # see `_refuse_if_stuck`
        self._boards: list[Record] = []  # by thread

    def attempt(self, thread: int, position: Start) -> Attempt:
        while len(self._boards) <= thread:
            self._boards.append(boards.new_board(self._fields))
        board, store = self._boards[thread], self.lemmas
        board["replies"] = board["replies_left"] = 0
        attacking = int(position.turn == self.player)
        marks = np.array(["XO".find(mark) for mark in position.marks])
        return Attempt(board, lambda: wins.find_win(board, store, marks, attacking))

    def progress(self, states: list[Record]) -> tuple[str, int, int] | None:
        refuted, replies = max((each["replies"] - each["replies_left"], each["replies"]) for each in states)
        return ("refuting replies", int(refuted), int(replies)) if refuted > 0 else None

    def move(self, position: Start, board: Record) -> Move | None:
        """The first move of the win that a thread has found, if the attacker is next."""
        if position.turn != self.player:
            return None
        cell, side = divmod(int(board["win_moves"][board["win_length"] - 1]), 2)
        return position.move(cell, "XO"[side])

    @property
    def identity(self) -> object:
        rules = self.rules
        return self.player, self._keeps_proofs, rules.pieces, rules.maker, rules.lines, self.symmetries

    @property
    def size(self) -> int:
        return self.table.nbytes + self._lemma_bytes

    def make_room(self, nodes: int, fits: Callable[[int], bool]) -> None:
        """A lemma is worth more than a proof number, so the table grows only if as much memory is left for
        the lemmas."""
        super().make_room(nodes, lambda size: fits(size + max(self._lemma_bytes, size)))
        old = self.lemmas
        count, step_words = old.used
        if count < len(old.heads) and step_words <= len(old.steps):
            return
        count = min(int(count), len(old.heads))
        for growth in 2, 1.25:
            larger = int(growth * len(old.heads))
            old_and_new = int((1 + growth) * self._lemma_bytes)
            if larger <= lemmas.MOST_LEMMAS and fits(self.table.nbytes + old_and_new):
                self.lemmas = self._room_for(larger)
                self._keep(old, np.ones(count, bool))
                return
        self._drop_cheap_lemmas(count)

    def _drop_cheap_lemmas(self, count: int) -> None:
        """Keeps the one in 16 that took the most work or, if that frees too little, the one in 256."""
        store = self.lemmas
        self.nodes_written.clear()  # the lemmas will get new numbers
        for one_in in 16, 256:
            by_work = np.argsort(store.heads["work"][:count], kind="stable")
            wanted = np.zeros(count, bool)
            wanted[by_work[count - count // one_in - 1 :]] = True
            if self._keeps_proofs:
                lemmas.add_dependencies(store, wanted)
            store.slots[:] = 0
            self._keep(store, wanted)
            if max(store.used / [len(store.heads), len(store.steps)]) < _FULLEST_AFTER_DROPPING:
                self._refuse_if_stuck()
                return
            count = int(store.used[0])
        raise too_large(count)

    def _refuse_if_stuck(self) -> None:
        """A proof that does not fit is begun again and again, and what is kept of it stops growing."""
        kept = int(self.lemmas.used[0])
        self._drops_in_vain = 0 if kept > self._most_kept else self._drops_in_vain + 1
        self._most_kept = max(self._most_kept, kept)
        if self._keeps_proofs and self._drops_in_vain > _MOST_DROPS_IN_VAIN:
            raise too_large(kept)

    def saved(self) -> dict[str, Array]:
        return super().saved() | {"lemmas": lemmas.to_bytes(self.lemmas)}

    def restore(self, saved: dict[str, Array]) -> None:
        super().restore(saved)
        old = lemmas.from_bytes(saved["lemmas"])
        needed = max(len(old.heads), len(old.steps) // _STEP_WORDS_PER_LEMMA)
        self.lemmas = self._room_for(needed * 5 // 4 + _FEWEST_LEMMAS)
        self._keep(old, np.ones(len(old.heads), bool))

    @property
    def _lemma_bytes(self) -> int:
        return sum(array.nbytes for array in self.lemmas)

    def _room_for(self, count: int) -> lemmas.Lemmas:
        cells = self.rules.cells
        return lemmas.room_for(
            count, count * _STEP_WORDS_PER_LEMMA + boards.STEP_WORDS_PER_CELL * cells, cells
        )

    def _keep(self, old: lemmas.Lemmas, wanted: Array) -> None:
        """Copies the wanted lemmas into `self.lemmas`, and numbers them afresh from 1."""
        wanted[0] = False
        new_numbers = np.where(wanted, np.cumsum(wanted), 0)
        lemmas.copy(old, self.lemmas, new_numbers, self._keeps_proofs)
