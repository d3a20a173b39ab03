"""Writes the `pairs` and `sets` nodes of a proof (see docs/formats.md), from the breaker's answers.

A `sets` node is a hypergraph with the maker next, cut down to its relevance zone. It has an answer to every
move of the maker's. One answer serves for all the moves outside the zone that it needs.
"""

from collections import Counter
from functools import reduce
from operator import or_
from typing import NamedTuple

from symcount._errors import self_check
from symcount._methods.search.breaker import Breaker, Hypergraph, blocking, signed, write_hypergraph
from symcount._methods.search.control import YES
from symcount._methods.search.rounds import Rounds
from symcount._proofs.file import ProofText
from symcount._rules.start import Start

_UNSIGNED = (1 << 64) - 1


class _Answer(NamedTuple):
    moves: int  # of the maker's, which it serves for
    bit: int  # the breaker's move
    pairs: list[int]  # that the breaker keeps to from then on
    node: int | None  # for the sets that are left


class BreakerProof:
    def __init__(self, breaker: Breaker, rounds: Rounds, text: ProofText) -> None:
        self.breaker = breaker
        self._rounds = rounds
        self._text = text
        self._written: dict[tuple[int, int], tuple[int, int]] = {}  # by lines and cells: a node and its zone

    def node_of(self, position: Start, only_pairing: bool) -> int | None:
        """For a position with the maker next, in which the breaker is known to hold."""
        pairs, rest = self._answer_and_pair(self.breaker.hypergraph(position), answer=-1, avoid=0)
        if rest and only_pairing:
            return None
        node, _ = self._node_and_zone(rest)
        return self._text.add("pairs", list(map(self._cells, pairs)), node)

    def _answer_and_pair(self, sets: Hypergraph, answer: int, avoid: int) -> tuple[list[int], Hypergraph]:
        """Returns the pairs that the search takes after the answer, and the hypergraph that they leave."""
        state = self.breaker.state(0)
        write_hypergraph(state, sets)
        end = blocking.answer_and_pair(state, len(sets), answer, signed(avoid))
        pairs = [pair & _UNSIGNED for pair in state["pairs"][: state["pair_count"]].tolist()]
        rest = [cells & _UNSIGNED for cells in state["sets"][:end].tolist()]
        return pairs, list(zip(state["lines"][:end].tolist(), rest, strict=True))

    def _node_and_zone(self, sets: Hypergraph) -> tuple[int | None, int]:
        if not sets:
            return None, 0
        lines = sum(1 << line for line, _ in sets)
        cells = reduce(or_, [cells for _, cells in sets])
        if (lines, cells) not in self._written:
            self._written[lines, cells] = self._write(sets, cells)
        return self._written[lines, cells]

    def _write(self, sets: Hypergraph, all_cells: int) -> tuple[int, int]:
        weights, common = _survey_cells(sets)
        dominated = sum(1 << bit for bit, cells in common.items() if cells != 1 << bit)
        answers = []
        unanswered = all_cells
        zone = 0
        for bit, _ in weights.most_common():
            to_search = unanswered & ~dominated
            if to_search >> bit & 1:
                after_move = _give_to_maker(sets, bit)
                verdict, state = self._rounds.finish(self.breaker, (after_move, False, to_search))
                self_check(verdict == YES, "each move of the maker's has an answer")
                answer = int(state["answer"])
                pairs, rest = self._answer_and_pair(after_move, answer, to_search)
                node, needed = self._node_and_zone(rest)
                needed |= reduce(or_, pairs, 1 << answer)
                answers.append(_Answer(unanswered & ~needed, answer, pairs, node))
                zone |= needed
                unanswered &= needed

        # The moves that are left are dominated. Their answers leave a part of this very node.
        this_node = len(self._text)
        for bit in _bits(unanswered):
            dominating = common[bit] ^ 1 << bit
            answer = _bits((dominating & zone) or dominating)[0]
            answers.append(_Answer(1 << bit, answer, [], this_node))
            zone |= 1 << answer
        return self._add_node(sets, answers, zone), zone

    def _add_node(self, sets: Hypergraph, answers: list[_Answer], zone: int) -> int:
        needed = [answer for answer in answers if answer.moves & zone] or answers
        parts = [
            [self._cells(moves & zone), self.breaker.cells[bit], list(map(self._cells, pairs)), node]
            for moves, bit, pairs, node in needed
        ]
        sets_in_zone = {cells & zone for _, cells in sets}
        return self._text.add("sets", list(map(self._cells, sets_in_zone)), *parts)

    def _cells(self, cells: int) -> list[int]:
        """As the game numbers them."""
        return [self.breaker.cells[bit] for bit in _bits(cells)]


def _survey_cells(sets: Hypergraph) -> tuple[Counter[int], dict[int, int]]:
    """As in `hypergraph.py`: each cell's weight, and the cells that are in all its sets."""
    weights = Counter[int]()
    common: dict[int, int] = {}
    for _, cells in sets:
        for bit in _bits(cells):
            weights[bit] += 1 << (64 - cells.bit_count())
            common[bit] = common.get(bit, cells) & cells
    return weights, common


def _give_to_maker(sets: Hypergraph, bit: int) -> Hypergraph:
    """As in `hypergraph.py`, a set that now holds a smaller one is dropped."""
    after = [(line, cells & ~(1 << bit)) for line, cells in sets]
    shrunk = {cells & ~(1 << bit) for _, cells in sets if cells >> bit & 1}
    return [(line, cells) for line, cells in after if all(each & ~cells or each == cells for each in shrunk)]


def _bits(cells: int) -> list[int]:
    bits = []
    while cells:
        bits.append((cells & -cells).bit_length() - 1)
        cells &= cells - 1
    return bits
