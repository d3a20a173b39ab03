"""Answers "can the player who is next reach this target?", by sharing the time between the searchers.

Nobody can tell beforehand which searcher will be quickest, so they take turns. In one *cycle* each has a
turn, and then the budget doubles. Negamax settles any target in the end, and runs alone at first. If the
target is 0 or 1, the specialists then join it where the rules allow: `attack` may prove that a player wins,
and `breaker` that a player cannot. A specialist's YES is a proof. Its NO proves nothing, and it then drops
out.

The shares of time are guesses, and no answer depends on them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from symcount._methods.search.control import FULL_EFFORT, NO, UNKNOWN, YES, Record
from symcount._methods.search.rounds import FIRST_BUDGET, Rounds
from symcount._methods.search.searcher import Negamax, Searcher
from symcount._rules.start import Move, Start
from symcount._rules.text import OPPONENT
from symcount._runtime.job import Job

if TYPE_CHECKING:
    from symcount._methods.search.attack import Attack
    from symcount._methods.search.breaker import Breaker

_CYCLES_WITHOUT_SPECIALISTS = 4
_LONG_SHOT_SHARE = 1 / 32  # of the budget, for a searcher that is unlikely to settle the target
_CELLS_FOR_A_FULL_SHARE = 28  # with more empty cells, the share of negamax falls with their cube
_NODES_FOR_A_LOOK_UP = 4  # enough to find a verdict that is in the table already


class _Contender(NamedTuple):
    """A specialist at work on one target."""

    specialist: "Attack | Breaker"
    answer_if_proved: bool
    share: float  # of the budget


class Prover:
    """For one start, and the positions that follow from it."""

    def __init__(self, negamax: Negamax, job: Job, most_seconds: float | None) -> None:
        self.negamax = negamax
        self.rounds = Rounds(job, most_seconds)
        self.rounds.add(negamax)
        self.keeps_proofs = False  # whether an attack must keep all that a proof file needs
        self._attacks: dict[str, Attack | None] = {}  # by attacker
        self._breakers: dict[str, Breaker] = {}  # by the player whose lines it blocks, its *maker*
        # The move from a specialist's latest proof, under its board and target. Negamax does not know it.
        self._specialists_move: dict[tuple[str, int], Move] = {}

    def reaches(self, position: Start, target: int) -> bool:
        """Whether the player who is next in an unfinished position can get at least this score."""
        return next(answer for answer in self._cycles(position, target) if answer is not None)

    def move_to_reach(self, position: Start, target: int, children: Mapping[Move, Start]) -> Move | None:
        """A move to one of these unfinished positions that reaches a target which is known to be in reach.

        One move's proof is probably in the table, so all have a short turn before any has a long one.
        """
        if (move := self._specialists_move.get((position.marks, target))) is not None:
            return move
        moves_again = position.flip(0) > 0
        childs_target = target if moves_again else 1 - target
        searches = {
            move: self._cycles(child, childs_target, look_up_first=True) for move, child in children.items()
        }
        while searches:
            for move, cycles in list(searches.items()):
                child_reaches = next(cycles)
                if child_reaches is None:
                    continue
                # The mover wants to reach the child's target, or wants the opponent to miss it.
                if child_reaches == moves_again:
                    return move
                del searches[move]
        return None

    def attack(self, player: str) -> "Attack | None":
        """None if the rules allow no attack by this player."""
        if player not in self._attacks:
            from symcount._methods.search.attack import attack_for

            self._attacks[player] = attack = attack_for(self.negamax.start, player, self.keeps_proofs)
            if attack:
                self.rounds.add(attack)
        return self._attacks[player]

    def breaker(self, position: Start, maker: str) -> "Breaker | None":
        """The breaker that is in use, if the position follows from its root, and otherwise a new one."""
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

    def _cycles(self, position: Start, target: int, look_up_first: bool = False) -> Iterator[bool | None]:
        """Yields None after each cycle, until it can yield the answer."""
        full_search = position, target, FULL_EFFORT
        if look_up_first:
            verdict, _ = self.rounds.run(self.negamax, full_search, _NODES_FOR_A_LOOK_UP)
            yield None if verdict == UNKNOWN else verdict == YES
        # A quick search tries only some of the attacker's moves, and more of them as its *effort* rises. It
        # can prove only that someone wins. So it asks two things: whether the mover wins with at least this
        # score, which means yes, and whether the opponent wins and keeps the mover below it, which means no.
        movers_win, opponents_win = max(target, 1), min(target, 0)
        efforts = {movers_win: 1, opponents_win: 1} if self.negamax.can_reduce_effort else {}
        contenders: list[_Contender] = []
        joining_cycle = 0 if any(self._attacks.values()) else _CYCLES_WITHOUT_SPECIALISTS
        for number in count():
            budget = FIRST_BUDGET << number
            if number == joining_cycle and target in (0, 1):
                contenders = self._contenders(position, target)
            own_share = _share_of_negamax(position) if contenders else 1
            all_shares = own_share + sum(contender.share for contender in contenders)
            for contender in list(contenders):
                specialist, answer, share = contender
                verdict, state = self._run_specialist(
                    specialist, position, budget * share, share / all_shares
                )
                if verdict == YES:
                    self._specialists_move = {(position.marks, target): specialist.move(position, state)}
                    yield answer
                if verdict == NO:
                    contenders.remove(contender)
            verdict, _ = self.rounds.run(
                self.negamax, full_search, int(budget * own_share), own_share / all_shares
            )
            if verdict != UNKNOWN:
                yield verdict == YES
            yield None if contenders else self._look_for_a_quick_win(position, efforts, budget)

    def _run_specialist(
        self, specialist: Searcher, position: Start, budget: float, memory_share: float
    ) -> tuple[int, Record]:
        """A specialist's round also ends when it needs more room, so its budget may take several rounds."""
        nodes = int(budget * specialist.relative_speed)
        until = specialist.nodes + nodes
        while True:
            verdict, state = self.rounds.run(specialist, (position,), nodes, memory_share)
            if verdict != UNKNOWN or specialist.nodes >= until:
                return verdict, state

    def _look_for_a_quick_win(self, position: Start, efforts: dict[int, int], budget: int) -> bool | None:
        """Iterative deepening on the effort, for each target in `efforts`, which it updates.

        With less than full effort, only a win is a proof. Returns whether the mover wins, or None.
        """
        for target in efforts:
            until = self.negamax.nodes + budget
            while self.negamax.nodes < until and efforts[target] < FULL_EFFORT:
                arguments = position, target, efforts[target]
                verdict, _ = self.rounds.run(self.negamax, arguments, until - self.negamax.nodes)
                if verdict == (YES if target > 0 else NO):
                    return verdict == YES
                if verdict == UNKNOWN:
                    break
                efforts[target] += 1
        return None

    def _contenders(self, position: Start, target: int) -> list[_Contender]:
        """The specialists that could settle a target of 0 or 1."""
        if position.rules.below:  # gravity
            return []
        mover = position.turn
        contenders = []
        # To stop the mover's lines refutes a win, and to stop the opponent's secures a draw.
        breaker = self.breaker(position, maker=mover if target == 1 else OPPONENT[mover])
        breaker_is_promising = breaker is not None and breaker.is_promising(position)
        if breaker:
            contenders.append(
                _Contender(breaker, target == 0, 1 if breaker_is_promising else _LONG_SHOT_SHARE)
            )
        favourite = _favourite(position)
        for player in favourite, OPPONENT[favourite]:
            if attack := self.attack(player):
                is_likely = position.rules.maker is not None or player == favourite
                share = 1 if is_likely else _LONG_SHOT_SHARE
                if breaker_is_promising:
                    share /= 8
                contenders.append(_Contender(attack, player == mover, share))
        return contenders


def _share_of_negamax(position: Start) -> float:
    return min(1, max((_CELLS_FOR_A_FULL_SHARE / len(position.empty)) ** 3, _LONG_SHOT_SHARE))


def _favourite(position: Start) -> str:
    """A guess at the winner: the player whose live lines are nearer to complete. The player who is next is
    also credited with half the worth of the best cell."""
    mover = position.turn
    lead = 0.0
    cell_worths = Counter[int]()
    for mark in "XO":
        for cells in position.open_lines(mark):
            worth = 3.0 ** -len(cells)
            lead += worth if mark == mover else -worth
            cell_worths.update(dict.fromkeys(cells, worth))
    return mover if lead + max(cell_worths.values(), default=0) / 2 >= 0 else OPPONENT[mover]
