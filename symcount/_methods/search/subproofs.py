"""The parts of a proof file that a searcher can write by itself.

`_walks/proving.py` builds a proof move by move, and lists every reply of the opponent's. At each position it
first asks here, since a searcher may know a far shorter argument for the rest: a threat with its relevance
zone, say, or a pairing. docs/formats.md describes a proof's nodes, and the *steps* that lead to them.
"""

from typing import TYPE_CHECKING

from symcount._methods.search.control import YES
from symcount._methods.search.four import Four
from symcount._methods.search.prover import Prover
from symcount._methods.search.rounds import FIRST_BUDGET
from symcount._proofs.file import ProofText, Step
from symcount._rules.start import Start
from symcount._rules.text import OPPONENT

if TYPE_CHECKING:
    from symcount._methods.search.breaker.proof import BreakerProof
    from symcount._methods.search.four.proof import FourProof

_TRIAL_BUDGET = 1 << 18  # nodes, for a specialist that may well fail


class Subproofs:
    """For one player's strategy. The `goal` is 1 if that must win, and 0 if it must draw."""

    def __init__(self, prover: Prover, player: str, goal: int, text: ProofText) -> None:
        self._prover = prover
        self._player = player
        self._goal = goal
        self._text = text
        self._four_proof: FourProof | None = None
        self._breaker_proof: BreakerProof | None = None

    def step_from(self, position: Start) -> Step | None:
        """Writes the rest of the strategy into the proof, and returns the step to it. None if it cannot."""
        player_is_next = position.turn == self._player
        if isinstance(negamax := self._prover.negamax, Four):
            return None if player_is_next else self._by_four(negamax, position)
        needs_a_line = self._goal and position.rules.maker != OPPONENT[self._player]
        if needs_a_line:
            return self._by_attack(position)
        if player_is_next:
            return None
        return self._by_blocking(position) or self._by_attack(position)

    def _by_four(self, four: Four, position: Start) -> Step:
        from symcount._methods.search.four.proof import FourProof

        self._four_proof = self._four_proof or FourProof(four, self._prover.rounds, self._text, self._goal)
        return self._four_proof.step_of(position)

    def _by_attack(self, position: Start) -> Step | None:
        if not (attack := self._prover.attack(self._player)):
            return None
        from symcount._methods.search.attack.proof import step_of

        if not self._goal:
            last_budget = FIRST_BUDGET  # a win is not needed, but a quick one would shorten the proof
        elif position.rules.pieces == "own":
            last_budget = None  # to pass is then never better than to move, so the attack finds every win
        else:
            last_budget = _TRIAL_BUDGET
        verdict, board = self._prover.rounds.finish(attack, (position,), last_budget)
        return step_of(attack, board, self._text) if verdict == YES else None

    def _by_blocking(self, position: Start) -> Step | None:
        """A proof that the opponent, who is next, completes no line."""
        from symcount._methods.search.general import pairs_against

        node = None
        if breaker := self._prover.breaker(position, maker=position.turn):
            from symcount._methods.search.breaker.proof import BreakerProof

            if not self._breaker_proof or self._breaker_proof.breaker is not breaker:
                self._breaker_proof = BreakerProof(breaker, self._prover.rounds, self._text)
            verdict, _ = self._prover.rounds.finish(breaker, (position,), _TRIAL_BUDGET)
            if verdict == YES:
                # The breaker's nodes cannot use a symmetry. For a symmetric board it is shorter to list the
                # replies, unless a pairing settles it.
                node = self._breaker_proof.node_of(position, only_pairing=position.group_order > 1)
        elif (pairs := pairs_against(self._prover.negamax, position)) is not None:
            node = self._text.add("pairs", pairs, None)
        return None if node is None else [[], node]  # a step of no moves
