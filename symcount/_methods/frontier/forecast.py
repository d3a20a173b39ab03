"""What a frontier sweep will cost. The *width* of a level is its number of states, or of pairs of states."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import isqrt, prod
from typing import Any

from symcount._arithmetic.burnside import terms_bytes, terms_of
from symcount._arithmetic.wide_integers import moduli_for
from symcount._contract.description import Cost, seconds_for
from symcount._contract.requests import FILLS, POSITIONS, Request
from symcount._costs.need import Need
from symcount._costs.sweep_widths import sweep_widths
from symcount._methods.frontier.units import Goal, UnitBoard, Units, best_cut, is_lean
from symcount._runtime.resources import Resources
from symcount._views.wording import count_text

# An automaton that outgrows this takes seconds to find out, and its sweep would take days.
AUTOMATON_BYTES = 768 << 20

_MAX_WIDTH = 1 << 23
_MAX_ADDITIONS_PER_CORE = 10**14  # about a day

# Measured, on one core.
_STEP_SECONDS = 2.3e-4  # in Python, for each level and each line
_AUTOMATON_SECONDS = 5e-7  # for each state
_PAIR_SECONDS = 2.4e-7
_ADDITION_SECONDS = 0.9e-9
_STATE_BYTES = 36
_COUNT_BYTES = 9
_WORTH_A_CLOSER_LOOK = 500_000  # pairs
# Positions need the won boards too, and take so many times as much as the line-free boards alone.
_TIME_FOR_POSITIONS = 5
_MEMORY_FOR_POSITIONS = 3


def cost_of(request: Request[Any], resources: Resources) -> Cost:
    question, start, depth, up_to = request
    goal = Goal.fills(depth) if question is FILLS else Goal.of_play(start, depth)
    if start.ending and not goal.full:
        return Cost(0, 0)

    # The widths of the plain sweep, and of its pieces.
    (symmetry,) = terms_of(start, None)
    board = UnitBoard(start, symmetry, goal.most_of_one_side, fixed_cells_only=False, lean=is_lean(start))
    units = len(board.units)
    lines = max(map(board.lines, "XO"), key=len)
    is_capped = goal.cap_on_marks(units, max(map(len, lines), default=0)) is not None
    both_have_lines = len(start.rules.marks_that_count) > 1  # or else one automaton accepts anything
    refusal = None if is_capped else _refusal_by_lines(lines, units, goal, resources.cores, both_have_lines)
    states, pairs = _widths(lines, units, goal)
    if not both_have_lines:
        pairs = states
    is_cut = both_have_lines and not refusal and sum(pairs) >= _WORTH_A_CLOSER_LOOK
    pieces = _pieces(board, lines, goal, sum(pairs)) if is_cut else [pairs]

    # The time in Python, and in the kernels.
    time_factor = _TIME_FOR_POSITIONS if question is POSITIONS else 1
    sweeps = time_factor * (1 + start.group_order**0.5 / 3 if up_to else 1)
    levels = units * len(pieces) * (2 if goal.full else 1)
    each_pair = _PAIR_SECONDS + _ADDITION_SECONDS * _additions_per_state(units, goal)
    in_kernels = seconds_for(sum(states), _AUTOMATON_SECONDS) + seconds_for(sum(map(sum, pieces)), each_pair)
    seconds = sweeps * (levels + len(lines)) * _STEP_SECONDS + time_factor * in_kernels / resources.cores

    # The memory.
    automaton_bytes = sum(states) * _STATE_BYTES
    largest_piece = max(
        sum(piece) * _STATE_BYTES + max(piece, default=0) * _COUNT_BYTES * _vector_length(goal)
        for piece in pieces
    )
    at_once = min(resources.threads_in_a_process, len(pieces))
    memory_factor = _MEMORY_FOR_POSITIONS if question is POSITIONS else 1
    for_terms = terms_bytes(start, up_to)
    memory = memory_factor * (automaton_bytes + largest_piece * at_once) + for_terms
    need = Need("frontier sweep", sum(pairs))
    refusal = refusal or need.shortage(for_terms, resources, "the classes of symmetries")
    if not refusal and not resources.has_room_for(memory):  # the pieces are then cut smaller
        memory = resources.memory
    return Cost(seconds, memory, refusal, doubtful=automaton_bytes > AUTOMATON_BYTES)


def pairs_of_states(first_widths: Sequence[int], second_widths: Sequence[int]) -> int:
    """From the automata's true widths. On the boards measured, a sweep reaches about (all pairs)^(3/4)."""
    return sum(isqrt(isqrt((a * b) ** 3)) for a, b in zip(first_widths, second_widths, strict=True))


def too_many_additions(states: int, units: int, goal: Goal, cores: int) -> str | None:
    additions = states * _additions_per_state(units, goal)
    if additions <= _MAX_ADDITIONS_PER_CORE * cores:
        return None
    return too_many_states(states, f"that is {count_text(additions)} additions, which is out of reach")


def too_many_states(states: int, cause: str) -> str:
    return Need("frontier sweep", states).refusal(f"and {cause}")


def _widths(lines: Sequence[Units], units: int, goal: Goal) -> tuple[list[int], list[int]]:
    """For each level, a guess at one player's states, and one at the pairs. A cap on marks leaves fewer."""
    states, pairs = sweep_widths(lines, units, goal.full)
    longest = max(map(len, lines), default=0)
    if (cap := goal.cap_on_marks(units, longest)) is None:
        return states, pairs
    few = (len(lines) + 1) ** max(cap - longest + 1, 1)
    return [min(width, few) for width in states], [min(width, few**2) for width in pairs]


def _pieces(board: UnitBoard, lines: Sequence[Units], goal: Goal, states: int) -> list[list[int]]:
    """The widths of each piece, judged only by how many of the fixed units each player has."""
    cut = best_cut(board, goal, board.lines("X") == board.lines("O"), states)
    fixed = list(cut[0].marks)
    by_owned = []  # the widths of a piece, if each player had 0, 1, 2 ... of the fixed units
    for owned in range(len(fixed) + 1):
        still_open = (line for line in lines if set(fixed[owned:]).isdisjoint(line))
        rests = [tuple(unit for unit in line if unit not in fixed) for line in still_open]
        by_owned.append(_widths(rests, len(board.units), goal)[1])
    owners = (
        [sum(choice[player] for choice in pattern.marks.values()) for player in (0, 1)] for pattern in cut
    )
    # Where the players have different numbers, take the geometric mean.
    return [
        [isqrt(one * other) for one, other in zip(by_owned[a], by_owned[b], strict=True)] for a, b in owners
    ]


def _vector_length(goal: Goal) -> int:
    return goal.marks // 2 + 1 if goal.full or goal.shared else goal.marks**2 // 8 + 1


def _additions_per_state(units: int, goal: Goal) -> int:
    return _vector_length(goal) * len(moduli_for(goal.most_boards(units)))


def _refusal_by_lines(
    lines: Sequence[Units], units: int, goal: Goal, cores: int, both_have_lines: bool
) -> str | None:
    """Refuses at a glance a sweep that is plainly out of reach."""
    width = _least_width(lines, units)
    states = pairs_of_states([width], [width if both_have_lines else 1]) * (units // 2)
    if refusal := too_many_additions(states, units, goal, cores):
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
