"""The search of Connect Four on any board that fits 128 bits. It is the general one, made for bitboards."""

from collections.abc import Callable

from symcount._methods.search.four import negamax, table
from symcount._methods.search.four.bitboards import as_field, state_for, word_bits
from symcount._methods.search.machine import Record
from symcount._methods.search.prover import Negamax
from symcount._methods.search.searcher import Attempt, has_run
from symcount._rules.rules import Rules
from symcount._rules.start import Start
from symcount._rules.text import EMPTY

_ONLY = {"X": str.maketrans("XO.", "100"), "O": str.maketrans("XO.", "010")}


class Four(Negamax):
    """Its question may also be two bitboards, a target, and another kernel to run on them."""

    fewest_bits, refile = table.FEWEST_BITS, staticmethod(table.refile)

    def __init__(self, start: Start) -> None:
        self.word_bits = word_bits(start.rules) or 0
        self.name, self.bucket_words = f"four{self.word_bits}", self.word_bits // 32
        self._states: list[Record] = []
        super().__init__(start)

    def attempt(
        self, thread: int, position: Start | tuple[int, int], target: int, kernel: int | Callable[..., int]
    ) -> Attempt:
        if len(self._states) == thread:
            self._states.append(state_for(self.start.rules, self.word_bits))
        state, run = self._states[thread], kernel if callable(kernel) else negamax.prove
        own, other = own_and_other(position) if isinstance(position, Start) else position
        state["own"], state["other"] = as_field(own, self.word_bits), as_field(other, self.word_bits)
        return Attempt(state, lambda: run(state, target))


def is_ready(rules: Rules) -> bool:
    return f"four{word_bits(rules)}" in has_run


def own_and_other(position: Start) -> tuple[int, int]:
    columns = position.rules.shape[1]
    highest_first = EMPTY.join([position.marks[column::columns] for column in reversed(range(columns))])
    own, other = position.sides
    return int(highest_first.translate(_ONLY[own]), 2), int(highest_first.translate(_ONLY[other]), 2)
