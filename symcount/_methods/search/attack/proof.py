"""Writes the attack's lemmas as the `threat` nodes of a proof (see docs/formats.md), one node for each."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from symcount._methods.search.attack import Attack
from symcount._methods.search.attack.lemmas import STEP_HEAD, Lemmas, add_dependencies
from symcount._methods.search.control import Record
from symcount._proofs.file import ProofText, Step
from symcount._rules.symmetry import compose, inverse


def step_of(attack: Attack, board: Record, text: ProofText) -> Step:
    """Writes the lemmas that a thread's latest win rests on, and returns that win as a step of the proof."""
    lemmas, nodes, cells = attack.lemmas, attack.nodes_written, attack.rules.cells
    offset_for_o = cells if attack.rules.pieces == "either" else 0
    move_in_file = [cell + offset for cell in range(cells) for offset in (0, offset_for_o)]
    proved_under = lemmas.heads["symmetry"]

    @cache
    def symmetry_in_file(here: int, there: int) -> list[int]:
        """To the least image, and back from that to the board on which the lemma was proved."""
        return text.number_for(compose(attack.symmetries[here], inverse(attack.symmetries[there])))

    def step_in_file(moves: list[int], lemma: int, symmetry: int) -> Step:
        onward = [nodes[lemma], *symmetry_in_file(symmetry, int(proved_under[lemma]))] if lemma else []
        return [[move_in_file[move] for move in moves], *onward]

    root = int(board["win_lemma"])
    wanted = np.arange(root + 1) == root
    add_dependencies(lemmas, wanted)
    for lemma in np.flatnonzero(wanted).tolist():
        if lemma and lemma not in nodes:
            after_null_move, *after_replies = (
                [[move_in_file[move] for move in also], *step_in_file(moves, next_lemma, symmetry)]
                for moves, also, next_lemma, symmetry in _steps_of(lemmas, lemma)
            )
            _, first_moves, *onward = after_null_move
            threat = [first_moves[1:], *onward]  # the file leaves the null move out
            nodes[lemma] = text.add("threat", threat, *after_replies)
    moves = board["win_moves"][: board["win_length"]].tolist()[::-1]
    return step_in_file(moves, root, int(board["win_symmetry"]))


def _steps_of(lemmas: Lemmas, lemma: int) -> Iterator[tuple[list[int], list[int], int, int]]:
    """Each step's moves, the other replies that it serves for, its lemma and its symmetry."""
    head = lemmas.heads[lemma]
    words = lemmas.steps[head["begin"] : head["end"]].tolist()
    step = 0
    while step < len(words):
        length, also, next_lemma, symmetry = words[step : step + STEP_HEAD]
        moves_from = step + STEP_HEAD
        also_from = moves_from + length
        step = also_from + also
        yield words[moves_from:also_from], words[also_from:step], next_lemma, symmetry
