"""Negamax for Connect Four, on any board that fits a bitboard of 128 bits.

It asks what `general/` asks: can the player who is next reach a target score? It is sound because it tries
every move that does not lose at once, and stops early only where the rules settle the answer or follow-up
proves it. Throughout, `own` marks are those of the player who is next, and `other` marks the opponent's. A
*threat* is an empty cell that would complete a line, whether or not it is playable yet.

    bitboards.py  how sets of cells are kept, and a thread's state
    negamax.py    the search, and the order of its moves
    follow_up.py  a proof, with no search, that the player who is next cannot win
    horizon.py    a proof, with no search, that this player cannot win soon
    solution.py   the kernel that Python calls, which can also find the score and the best moves
    table.py      the transposition table
    proof.py      writes the nodes of a proof file
    wide.py       gives Numba words of 128 bits, so that the same kernels serve wider boards
"""

from collections.abc import Callable
from functools import partial

from symcount._contract.solver import Solved
from symcount._errors import self_check
from symcount._methods.search.control import FULL_EFFORT, Record
from symcount._methods.search.four import solution, table
from symcount._methods.search.four.bitboards import as_field, new_state
from symcount._methods.search.rounds import Rounds
from symcount._methods.search.scope import bitboard_bits, bitboard_kernel_name
from symcount._methods.search.searcher import Attempt, Negamax
from symcount._rules.start import Start
from symcount._rules.text import EMPTY
from symcount._runtime.tasks import Array

_TO_BINARY = {"X": str.maketrans("XO.", "100"), "O": str.maketrans("XO.", "010")}


def _search(state: Record, target: int, verdicts: Array = solution.NO_VERDICTS) -> int:
    return solution.search(state, target, verdicts)


class Four(Negamax):
    short_rounds = 3  # its nodes are so quick that these take about as long as a few starts of the threads
    fewest_bucket_bits = table.FEWEST_BUCKET_BITS
    rehash = staticmethod(table.rehash)

    def __init__(self, start: Start) -> None:
        self._bits = bitboard_bits(start.rules) or 0
        self._states: list[Record] = []  # by thread
        self.name = bitboard_kernel_name(start.rules)
        self.bucket_words = table.BUCKET_WORDS[self._bits]
        super().__init__(start)

    def attempt(
        self,
        thread: int,
        position: Start | tuple[int, int],
        target: int,
        effort: int,
        kernel: Callable[[Record, int], int] = _search,
    ) -> Attempt:
        """The effort is always full. `proof.py` passes two bitboards, and a kernel of its own."""
        if len(self._states) == thread:
            self._states.append(new_state(self.start.rules, self._bits))
        state = self._states[thread]
        own, other = own_and_other(position) if isinstance(position, Start) else position
        state["own"] = as_field(own, self._bits)
        state["other"] = as_field(other, self._bits)
        return Attempt(state, lambda: kernel(state, target))

    def solved(self, rounds: Rounds, position: Start, sign: int) -> Solved:
        """For an unfinished position, whose score is known to have this sign."""
        kernel = partial(_search, verdicts=solution.new_verdicts(position.rules))
        _, state = rounds.finish(self, (position, sign, FULL_EFFORT, kernel))
        self_check(state["fastest"] != 0, "some move reaches the score of its position")
        columns = position.rules.shape[1]
        best, fastest = (
            tuple(cell for cell in sorted(position.moves) if chosen >> cell % columns & 1)
            for chosen in (int(state["best"]), int(state["fastest"]))
        )
        return Solved(int(state["score"]), best, fastest)


def own_and_other(position: Start) -> tuple[int, int]:
    """The position as two bitboards."""
    columns = position.rules.shape[1]
    # Each column from its top, the last column first. The EMPTY between two columns is a spare bit.
    highest_bit_first = EMPTY.join([position.marks[column::columns] for column in reversed(range(columns))])
    own, other = position.sides
    return (
        int(highest_bit_first.translate(_TO_BINARY[own]), 2),
        int(highest_bit_first.translate(_TO_BINARY[other]), 2),
    )
