"""From the breaker's verdicts to the nodes of a proof. A node keeps only the cells of its zone."""

from collections import Counter
from functools import reduce
from operator import and_, or_
from typing import Any

from symcount._errors import self_check
from symcount._methods.search.breaker import Breaker, Family, blocking, lay, signed
from symcount._methods.search.machine import YES
from symcount._methods.search.searcher import Rounds
from symcount._proofs.file import ProofText
from symcount._rules.start import Start

_WORD = (1 << 64) - 1


class Blocks:
    def __init__(self, breaker: Breaker, rounds: Rounds, text: ProofText) -> None:
        self.breaker, self._rounds, self._text = breaker, rounds, text
        self._written: dict[
            tuple[int, int], tuple[int, int]
        ] = {}  # by lines and cells: the node and its zone

    def node_of(self, position: Start, may_search: bool) -> int | None:
        """With the maker next, where the breaker is known to hold. Without search, only a pairing will do."""
        pairs, rest = self._after(self.breaker.family(position), -1, 0)
        if rest and not may_search:
            return None
        return self._text.add("pairs", list(map(self._cells, pairs)), self._node(rest)[0])

    def _after(self, family: Family, answer: int, avoid: int) -> tuple[list[int], Family]:
        """The pairs, and the family that they leave."""
        state = self.breaker.state(0)
        lay(state, family)
        end = blocking.after_answer(state, len(family), answer, signed(avoid))
        sets = [cells & _WORD for cells in state["sets"][:end].tolist()]
        pairs = [pair & _WORD for pair in state["pairs"][: state["pair_count"]].tolist()]
        return pairs, list(zip(state["lines"][:end].tolist(), sets, strict=True))

    def _node(self, family: Family) -> tuple[int | None, int]:
        if not family:
            return None, 0
        sets = [cells for _, cells in family]
        key = sum(1 << line for line, _ in family), reduce(or_, sets)
        if key not in self._written:
            self._written[key] = self._write(family, sets, key[1])
        return self._written[key]

    def _write(self, family: Family, sets: list[int], unanswered: int) -> tuple[int, int]:
        weights, common = Counter[int](), dict[int, int]()
        for cells in sets:
            for place in _places(cells):
                weights[place] += 1 << 64 - cells.bit_count()
                common[place] = and_(common.get(place, cells), cells)
        dominated = sum(1 << place for place, cells in common.items() if cells != 1 << place)
        answers: list[tuple[int, int, list[int], int | None]] = []
        zone = 0
        for place, _ in weights.most_common():
            if (avoid := unanswered & ~dominated) >> place & 1:
                given = [(line, cells & ~(1 << place)) for line, cells in family]
                shrunk = {cells & ~(1 << place) for cells in sets if cells >> place & 1}
                given = [
                    (line, cells) for line, cells in given if all(s & ~cells or s == cells for s in shrunk)
                ]
                verdict, state = self._rounds.finish(self.breaker, (given, False, avoid))
                self_check(verdict == YES, "each move of the maker's has an answer")
                answer = int(state["answer"])
                pairs, rest = self._after(given, answer, avoid)
                node, needed = self._node(rest)
                needed |= reduce(or_, pairs, 1 << answer)
                answers.append((unanswered & ~needed, answer, pairs, node))
                zone, unanswered = zone | needed, unanswered & needed
        for place in _places(unanswered):
            others = common[place] ^ 1 << place
            answers.append((1 << place, answer := _places(others & zone or others)[0], [], len(self._text)))
            zone |= 1 << answer
        parts: list[Any] = [
            [self._cells(cells & zone), self.breaker.cells[answer], list(map(self._cells, pairs)), node]
            for cells, answer, pairs, node in answers
            if cells & zone or not any(other & zone for other, *_ in answers)
        ]
        return self._text.add(
            "sets", [self._cells(cells) for cells in {cells & zone for cells in sets}], *parts
        ), zone

    def _cells(self, places: int) -> list[int]:
        return [self.breaker.cells[place] for place in _places(places)]


def _places(cells: int) -> list[int]:
    places = []
    while cells:
        places.append((cells & -cells).bit_length() - 1)
        cells &= cells - 1
    return places
