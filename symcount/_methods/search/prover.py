"""Chooses between the kernels as it goes, by giving each a share of rounds that double in length.

Negamax answers any question in the end, and is alone at first. Where only the value is asked, two
specialists then join it if the rules allow: `attack` may prove that a player wins, and `breaker` that a
player cannot. One that fails drops out.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from symcount._methods.search.machine import FULL, NO, OPEN, YES, Record
from symcount._methods.search.searcher import FIRST_BUDGET, Rounds, Searcher
from symcount._rules.start import Move, Start
from symcount._rules.text import OPPONENT
from symcount._runtime.job import Job

if TYPE_CHECKING:
    from symcount._methods.search.attack import Attack
    from symcount._methods.search.breaker import Breaker

_ROUNDS_ALONE = 4
_UNDERDOG = 1 / 32
_CELLS_FOR_NEGAMAX = 28  # empty ones. With more, its share falls by their cube


class Negamax(Searcher):
    """Its question is a position, a target and an effort."""

    can_narrow = False  # it takes less than full effort

    def __init__(self, start: Start) -> None:
        super().__init__()
        self.start = start

    @property
    def identity(self) -> object:
        return self.start.identity


class _Hope(NamedTuple):
    specialist: "Attack | Breaker"
    answer: bool  # if it succeeds
    share: float


class Prover:
    """For a start and the positions that follow from it."""

    def __init__(self, negamax: Negamax, job: Job, seconds: float | None) -> None:
        """It gives up after so many `seconds` of search."""
        self.negamax, self.rounds = negamax, Rounds(job, seconds)
        self.rounds.add(negamax)
        self.keeps_proofs = False
        self._attacks: dict[str, Attack | None] = {}
        self._breakers: dict[str, Breaker] = {}
        self._found: dict[tuple[str, int], Move] = {}  # by the last specialist to prove the mover's target

    def reaches(self, position: Start, target: int) -> bool:
        """Whether the player who is next in an unfinished position can get at least this score."""
        return next(answer for answer in self._tries(position, target) if answer is not None)

    def move_to_reach(self, position: Start, target: int, children: Mapping[Move, Start]) -> Move | None:
        """The move to one of these unfinished positions, for a target that is known to be in reach.

        Its proof is most likely in the table, so every move has a short turn before any has a long one.
        """
        if (found := self._found.get((position.marks, target))) is not None:
            return found
        is_same_player = position.flip(0) > 0
        aim = target if is_same_player else 1 - target
        tries = {move: self._tries(child, aim, glance=4) for move, child in children.items()}
        while tries:
            for move, answers in list(tries.items()):
                if (answer := next(answers)) is not None:
                    if answer == is_same_player:
                        return move
                    del tries[move]
        return None

    def attack(self, player: str) -> "Attack | None":
        if player not in self._attacks:
            from symcount._methods.search.attack import attack_for

            self._attacks[player] = attack = attack_for(self.negamax.start, player, self.keeps_proofs)
            if attack:
                self.rounds.add(attack)
        return self._attacks[player]

    def breaker(self, position: Start, maker: str) -> "Breaker | None":
        from symcount._methods.search.breaker import breaker_for

        old = self._breakers.get(maker)
        if old and old.takes(position):
            return old
        if new := breaker_for(position, maker):
            if old:
                self.rounds.drop(old)
            self.rounds.add(new)
            self._breakers[maker] = new
        return new

    def _tries(self, position: Start, target: int, glance: int = 0) -> Iterator[bool | None]:
        """None after each round, until there is an answer."""
        if glance:
            verdict, _ = self.rounds.run(self.negamax, (position, target, FULL), glance)
            yield None if verdict == OPEN else verdict == YES
        # A win by either player, found with little effort, settles it too.
        efforts = {max(target, 1): 1, min(target, 0): 1} if self.negamax.can_narrow else {}
        hopes: list[_Hope] = []
        for doublings in count():
            budget = FIRST_BUDGET << doublings
            if doublings == (0 if any(self._attacks.values()) else _ROUNDS_ALONE) and target in (0, 1):
                hopes = self._hopes(position, target)
            share = min(1, max((_CELLS_FOR_NEGAMAX / len(position.empty)) ** 3, _UNDERDOG)) if hopes else 1
            shares = share + sum(hope.share for hope in hopes)
            for hope in list(hopes):
                verdict, state = self._spend(
                    hope.specialist, position, budget * hope.share, hope.share / shares
                )
                if verdict == YES:
                    self._found = {(position.marks, target): hope.specialist.move(position, state)}
                    yield hope.answer
                if verdict == NO:
                    hopes.remove(hope)
            verdict, _ = self.rounds.run(
                self.negamax, (position, target, FULL), int(budget * share), share / shares
            )
            if verdict != OPEN:
                yield verdict == YES
            yield None if hopes else self._narrowly(position, efforts, budget)

    def _spend(
        self, specialist: Searcher, position: Start, budget: float, portion: float
    ) -> tuple[int, Record]:
        """A specialist also stops when it needs more room, and then goes on."""
        nodes = int(budget * specialist.pace)
        until = specialist.nodes + nodes
        while True:
            verdict, state = self.rounds.run(specialist, (position,), nodes, portion)
            if verdict != OPEN or specialist.nodes >= until:
                return verdict, state

    def _narrowly(self, position: Start, efforts: dict[int, int], budget: int) -> bool | None:
        for aim in efforts:
            until = self.negamax.nodes + budget
            while self.negamax.nodes < until and efforts[aim] < FULL:
                verdict, _ = self.rounds.run(
                    self.negamax, (position, aim, efforts[aim]), until - self.negamax.nodes
                )
                if verdict == (YES if aim > 0 else NO):
                    return verdict == YES
                if verdict == OPEN:
                    break
                efforts[aim] += 1
        return None

    def _hopes(self, position: Start, target: int) -> list[_Hope]:
        if position.rules.below:
            return []
        mover, favourite = position.turn, _favourite(position)
        breaker = self.breaker(position, mover if target else OPPONENT[mover])
        may_hold = breaker is not None and breaker.is_promising(position)
        hopes = [_Hope(breaker, not target, 1 if may_hold else _UNDERDOG)] if breaker else []
        for player in favourite, OPPONENT[favourite]:
            if attack := self.attack(player):
                is_likely = position.rules.maker is not None or player == favourite
                hopes.append(
                    _Hope(attack, player == mover, (1 if is_likely else _UNDERDOG) / (1 + 2 * may_hold))
                )
        return hopes


def _favourite(position: Start) -> str:
    """Whose lines are worth more, with half of the best move added for the player who is next."""
    mover, lead, weights = position.turn, 0.0, Counter[int]()
    for mark in "XO":
        for cells in position.open_lines(mark):
            worth = 3.0 ** -len(cells)
            lead += worth if mark == mover else -worth
            weights.update(dict.fromkeys(cells, worth))
    return mover if lead + max(weights.values(), default=0) / 2 >= 0 else OPPONENT[mover]
