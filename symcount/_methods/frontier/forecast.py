"""What a frontier sweep will cost. The *width* of a level is its number of states, or of pairs of states."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import isqrt, prod
from typing import Any, NamedTuple

from symcount._arithmetic.burnside import terms_bytes, terms_of
from symcount._arithmetic.wide_integers import moduli_for
from symcount._contract.description import Cost, seconds_for
from symcount._contract.requests import FILLS, POSITIONS, Request
from symcount._costs.need import DAY, Need
from symcount._costs.sweep_widths import sweep_widths
from symcount._methods.frontier.units import Goal, UnitBoard, Units, best_cut, is_lean
from symcount._runtime.resources import Resources
from symcount._views.wording import count_text

# An automaton that outgrows this takes seconds to find out, and its sweep would take days.
AUTOMATON_BYTES = 768 << 20

# On the boards measured, a sweep reaches about (all the pairs of two states)^(3/4).
PAIRS_EXPONENT = 0.75

_MAX_WIDTH = 1 << 23
_MAX_ADDITIONS_PER_CORE = 10**14  # about a day
_WORTH_A_CLOSER_LOOK = 500_000  # pairs
# The guess at an automaton's states is often several times too high, so a small excess over AUTOMATON_BYTES
# is no reason to say that a job will not fit.
_SURELY_TOO_LARGE = 3 * AUTOMATON_BYTES

# Measured, on one core.
_STEP_SECONDS = 1e-4  # in Python, for each level and each line
_AUTOMATON_SECONDS = 1.5e-7  # for each state
_SIFTING_SECONDS = 3e-7  # for each state, in one round
_PAIR_SECONDS = 1e-7
_ADDITION_SECONDS = 6e-10
_STATE_BYTES = 36

# Fitted to fifty counts. Past a million, sifting leaves the pairs growing only as this power.
_SIFTED_FROM = 1_000_000
_SIFTED_EXPONENT = 0.8
# A thread's vectors take this many bytes for each of their counts, times the square root of the pairs.
_VECTOR_BYTES = 250
_VECTOR_BYTES_FOR_FILLS = 800
# Positions need the won boards too, and take this many times as much as the line-free boards alone.
_TIME_FOR_POSITIONS = 5
_MEMORY_FOR_POSITIONS = 2


class _Size(NamedTuple):
    """Of a sweep that has been cut, and read in the board's own order."""

    pieces: int
    pairs: int  # in all the pieces together
    largest_automaton: int  # in states


def cost_of(request: Request[Any], resources: Resources) -> Cost:
    question, start, depth, up_to = request
    goal = Goal.fills(depth) if question is FILLS else Goal.of_play(start, depth)
    if start.ending and not goal.full:
        return Cost(0, 0)

    # The size of the plain sweep, and of its pieces.
    (symmetry,) = terms_of(start, None)
    board = UnitBoard(start, symmetry, goal.most_of_one_side, fixed_cells_only=False, lean=is_lean(start))
    units = len(board.units)
    lines = max(map(board.lines, "XO"), key=len)
    is_capped = goal.cap_on_marks(units, max(map(len, lines), default=0)) is not None
    both_have_lines = len(start.rules.marks_that_count) > 1  # or else one automaton accepts anything
    refusal = None if is_capped else _refusal_by_lines(lines, units, goal, resources.cores, both_have_lines)
    states, pairs = map(sum, widths(lines, units, goal))
    if not both_have_lines:
        pairs = states
    is_cut = both_have_lines and not (is_capped or refusal) and pairs >= _WORTH_A_CLOSER_LOOK
    size = _size_once_cut(board, lines, goal, pairs) if is_cut else _Size(1, pairs, states)

    # The time in Python, and in the kernels.
    time_factor = _TIME_FOR_POSITIONS if question is POSITIONS else 1
    sweeps = time_factor * (1 + start.group_order**0.5 / 3 if up_to else 1)
    steps = (units * size.pieces + len(lines)) * (3 if goal.full else 1)
    in_kernels = time_factor * _kernel_seconds(states, size.pairs, units, goal)
    seconds = sweeps * steps * _STEP_SECONDS + in_kernels / resources.cores

    # The memory. Past a few dozen pieces, more of them make each one smaller.
    for_each_count = _VECTOR_BYTES_FOR_FILLS if goal.full else _VECTOR_BYTES
    vectors = for_each_count * _vector_length(goal) * isqrt(size.pairs // (1 + size.pieces // 40))
    automaton = size.largest_automaton * _STATE_BYTES
    at_once = min(resources.threads_in_a_process, size.pieces)
    memory_factor = _MEMORY_FOR_POSITIONS if question is POSITIONS else 1
    for_terms = terms_bytes(start, up_to)
    memory = memory_factor * at_once * max(vectors, automaton) + for_terms
    need = Need("frontier sweep", pairs)
    if is_cut:  # only then has the time had a close enough look
        refusal = need.too_slow(seconds, DAY)
    refusal = refusal or need.shortage(for_terms, resources, "the classes of symmetries")
    if not refusal and not resources.has_room_for(memory):  # the pieces are then cut smaller
        memory = resources.memory
    return Cost(seconds, memory, refusal, doubtful=automaton > _SURELY_TOO_LARGE)


def _kernel_seconds(states: int, pairs: int, units: int, goal: Goal) -> float:
    # Only the first levels are added up once for each modulus, so this is less than the number of moduli.
    passes = max(len(moduli_for(goal.most_boards(units))) - 1, 1)
    additions = passes * _vector_length(goal)
    if goal.full:
        return seconds_for(states, _AUTOMATON_SECONDS) + seconds_for(pairs, _ADDITION_SECONDS * additions)
    millions = seconds_for(pairs, 1 / _SIFTED_FROM)
    return float(_SIFTED_FROM * min(millions, millions**_SIFTED_EXPONENT) * pair_seconds(additions))


def pair_seconds(additions: int) -> float:
    """To find one pair of states, and add up its vector."""
    return _PAIR_SECONDS + _ADDITION_SECONDS * additions


def sifting_seconds(units: int, states: int) -> float:
    """For one round."""
    return 2 * units * _STEP_SECONDS + states * _SIFTING_SECONDS


def pairs_of_states(first_widths: Sequence[int], second_widths: Sequence[int]) -> int:
    """From the automata's true widths. It takes PAIRS_EXPONENT in ints, since a float could overflow."""
    return sum(isqrt(isqrt((a * b) ** 3)) for a, b in zip(first_widths, second_widths, strict=True))


def too_many_additions(states: int, goal: Goal, cores: int) -> str | None:
    additions = states * _vector_length(goal)
    if additions <= _MAX_ADDITIONS_PER_CORE * cores:
        return None
    return too_many_states(states, f"that is {count_text(additions)} additions, which is out of reach")


def too_many_states(states: int, cause: str) -> str:
    return Need("frontier sweep", states).refusal(f"and {cause}")


def widths(lines: Sequence[Units], units: int, goal: Goal) -> tuple[list[int], list[int]]:
    """For each level, a guess at one player's states, and one at the pairs. A cap on marks leaves fewer."""
    states, pairs = sweep_widths(lines, units, goal.full)
    longest = max(map(len, lines), default=0)
    if (cap := goal.cap_on_marks(units, longest)) is None:
        return states, pairs
    few = (len(lines) + 1) ** max(cap - longest + 1, 1)
    return [min(width, few) for width in states], [min(width, few**2) for width in pairs]


def _size_once_cut(board: UnitBoard, lines: Sequence[Units], goal: Goal, uncut_pairs: int) -> _Size:
    """A piece is judged only by how many of the fixed units each player has."""
    cut = best_cut(board, goal, board.lines("X") == board.lines("O"), uncut_pairs)
    fixed = list(cut[0].marks)
    states, pairs = [], []  # of a piece, if each player had 0, 1, 2 ... of the fixed units
    for owned in range(len(fixed) + 1):
        still_open = (line for line in lines if set(fixed[owned:]).isdisjoint(line))
        rests = [tuple(unit for unit in line if unit not in fixed) for line in still_open]
        of_one_player, of_both = widths(rests, len(board.units), goal)
        states.append(sum(of_one_player))
        pairs.append(sum(of_both))
    owners = (
        [sum(choice[player] for choice in pattern.marks.values()) for player in (0, 1)] for pattern in cut
    )
    # Where the players have different numbers, take the geometric mean.
    return _Size(len(cut), sum(isqrt(pairs[a] * pairs[b]) for a, b in owners), max(states))


def _vector_length(goal: Goal) -> int:
    return goal.marks // 2 + 1 if goal.full or goal.shared else goal.marks**2 // 8 + 1


def _refusal_by_lines(
    lines: Sequence[Units], units: int, goal: Goal, cores: int, both_have_lines: bool
) -> str | None:
    """Refuses at a glance a sweep that is plainly out of reach."""
    width = _least_width(lines, units)
    states = pairs_of_states([width], [width if both_have_lines else 1]) * (units // 2)
    if refusal := too_many_additions(states, goal, cores):
        return refusal
    if width > _MAX_WIDTH:
        return too_many_states(states, f"one player's automaton would be {count_text(width)} states wide")
    return None


def _least_width(lines: Sequence[Units], units: int) -> int:
    """A low estimate of an automaton's width at the middle, from the lines of one direction.

    Say that n lines of one row cross the middle. The automaton must remember which of them the player is
    nearest to completing, if any, and that takes n + 1 states. The states of all the rows multiply.
    """
    middle = units // 2
    runs: dict[Units, Counter[int]] = defaultdict(Counter)
    for line in lines:
        if line and line[0] < middle <= line[-1]:
            direction = tuple(unit - line[0] for unit in line)
            runs[direction][next(unit for unit in line if unit >= middle)] += 1
    return max((prod(count + 1 for count in run.values()) for run in runs.values()), default=1)
