"""From the attack's lemmas to the nodes of a proof."""

from functools import cache

import numpy as np

from symcount._methods.search.attack import Attack
from symcount._methods.search.attack.lemmas import STEP_HEAD, add_supports
from symcount._methods.search.machine import Record
from symcount._proofs.file import ProofText, Step
from symcount._rules.symmetry import compose, inverse


def step_of(attack: Attack, board: Record, text: ProofText) -> Step:
    """For the win that a thread has just found."""
    lemmas, nodes, cells = attack.lemmas, attack.nodes_written, attack.rules.cells
    offset = cells * (attack.rules.pieces == "either")
    numbers = [(move >> 1) + offset * (move & 1) for move in range(2 * cells)]

    @cache
    def turning(here: int, first: int) -> list[int]:
        """To the least image, and back from that to the board on which the lemma was proved."""
        return text.number_for(compose(attack.symmetries[here], inverse(attack.symmetries[first])))

    def step(moves: list[int], lemma: int, symmetry: int) -> Step:
        onward = [nodes[lemma], *turning(symmetry, int(frames[lemma]))] if lemma else []
        return [[numbers[move] for move in moves], *onward]

    root, frames = int(board["lemma"]), lemmas.heads["symmetry"]
    wanted = np.arange(root + 1) == root
    add_supports(lemmas, wanted)
    for lemma in np.flatnonzero(wanted).tolist():
        if lemma and lemma not in nodes:
            head, parts, at = lemmas.heads[lemma], [], 0
            words = lemmas.steps[head["begin"] : head["end"]].tolist()
            while at < len(words):
                (length, others, onward, symmetry), moves = words[at : at + STEP_HEAD], at + STEP_HEAD
                also, at = moves + length, moves + length + others
                parts.append(
                    [[numbers[move] for move in words[also:at]], *step(words[moves:also], onward, symmetry)]
                )
            _, (_, *after_a_pass), *rest = parts[0]
            nodes[lemma] = text.add("threat", [after_a_pass, *rest], *parts[1:])
    return step(board["line"][: board["length"]].tolist()[::-1], root, int(board["lemma_symmetry"]))
