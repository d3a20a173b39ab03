"""The parts of a proof that a kernel can give whole."""

from typing import TYPE_CHECKING

from symcount._methods.search.four.bitboards import word_bits
from symcount._methods.search.machine import YES
from symcount._methods.search.prover import Prover
from symcount._methods.search.searcher import FIRST_BUDGET
from symcount._proofs.file import ProofText, Step
from symcount._rules.start import Start
from symcount._rules.text import OPPONENT

if TYPE_CHECKING:
    from symcount._methods.search.breaker.strategy import Blocks
    from symcount._methods.search.four.strategy import Columns

_BUDGET = 1 << 18  # for a specialist that may well fail


class Shortcuts:
    """For one player's strategy."""

    def __init__(self, prover: Prover, player: str, goal: int, text: ProofText) -> None:
        self._prover, self._player, self._goal, self._text = prover, player, goal, text
        self._columns: Columns | None = None
        self._blocks: Blocks | None = None

    def step_from(self, position: Start) -> Step | None:
        rules, is_next = position.rules, position.turn == self._player
        if word_bits(rules):
            return None if is_next else self._by_columns(position)
        needs_a_line = self._goal and rules.maker != OPPONENT[self._player]
        if needs_a_line or is_next:
            return self._by_attack(position) if needs_a_line else None
        return self._by_blocks(position) or self._by_attack(position)

    def _by_columns(self, position: Start) -> Step:
        from symcount._methods.search.four import Four
        from symcount._methods.search.four.strategy import Columns

        four = self._prover.negamax
        assert isinstance(four, Four)
        self._columns = self._columns or Columns(four, self._prover.rounds, self._text, self._goal)
        return self._columns.step_of(position)

    def _by_attack(self, position: Start) -> Step | None:
        if not (attack := self._prover.attack(self._player)):
            return None
        from symcount._methods.search.attack.strategy import step_of

        # With own pieces, a pass is never better than a move, so the attack finds every win in the end.
        is_sure = self._goal and position.rules.pieces == "own"
        verdict, board = self._prover.rounds.finish(
            attack, (position,), None if is_sure else _BUDGET if self._goal else FIRST_BUDGET
        )
        return step_of(attack, board, self._text) if verdict == YES else None

    def _by_blocks(self, position: Start) -> Step | None:
        from symcount._methods.search.general import pairs_against

        maker, node = position.turn, None
        if breaker := self._prover.breaker(position, maker):
            from symcount._methods.search.breaker.strategy import Blocks

            if not self._blocks or self._blocks.breaker is not breaker:
                self._blocks = Blocks(breaker, self._prover.rounds, self._text)
            if self._prover.rounds.finish(breaker, (position,), _BUDGET)[0] == YES:
                # A family knows no symmetry, so a board that has one is left to the plain nodes.
                node = self._blocks.node_of(position, may_search=position.group_order == 1)
        elif (pairs := pairs_against(self._prover.negamax, position)) is not None:
            node = self._text.add("pairs", pairs, None)
        return None if node is None else [[], node]
