"""A small neural network that judges a position of five in a row, and its moves. It only steers.

`benchmarks/fit_network.py` fits it to the work that the search itself needed, and writes `network.npy`.

    the shapes of a cell    for each side and each direction, what that side's best lines through it are like
    its units               a sum over its eight shapes, cut off at 0
    its move's score        a sum over its units
    the position's work     the units of all the cells together, through one hidden layer
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from symcount._methods.search.attack.board import CELL_UNITS, DIRECTIONS, EMPTY, HIDDEN_UNITS, SHAPES
from symcount._methods.search.control import Record
from symcount._rules.rules import Rules
from symcount._runtime.kernels import subroutine
from symcount._runtime.tasks import Array

FILE = Path(__file__).with_suffix(".npy")

# The network guesses a position's *work*, which is about the logarithm of its nodes to base 4. The proof
# number is NUMBER_PER_WORK ** (work - UNIT_WORK). That base is less than 4, because the guess is often wrong.
UNIT_WORK = 5
NUMBER_PER_WORK = 1.87

_TRUST_IN_MOVES = 0.2  # a move's score is its fitted chance of being the one that wins, to this power
_COMMITTED = 1e6  # a score so high that the other moves are tried only if this one seems to fail
_LENGTH = 5
_NODES_PER_CALL = 8


def fields_for(rules: Rules) -> dict[str, Any]:
    """The board's fields for the network, or none if the game is not five in a row on a plane."""
    steps = [line[1] - line[0] if len(line) == _LENGTH else 0 for line in rules.lines]
    are_straight = all(
        step and tuple(line) == tuple(range(line[0], line[-1] + 1, step))
        for line, step in zip(rules.lines, steps, strict=True)
    )
    if rules.pieces != "own" or rules.maker or not are_straight or len(set(steps)) > DIRECTIONS:
        return {}
    directions = np.unique(steps, return_inverse=True)[1]
    return {
        "has_network": 1,
        "network": fitted_weights(),
        "directions": np.tile(directions, 2),
        "roomiest_cell": _roomiest_cell(rules),
    }


def _roomiest_cell(rules: Rules) -> int:
    """The cell whose lines meet the most lines."""
    lines = np.array(rules.lines)
    meetings = np.bincount(lines.ravel())[lines].sum(axis=1)
    return int(np.bincount(lines.ravel(), np.repeat(meetings, _LENGTH)).argmax())


@cache
def fitted_weights() -> Array:
    weights: Array = np.load(FILE)[0]
    return weights


def _shape_of(tally: int) -> int:
    """A *tally* counts the live lines that have 1, 2, 3 and 4 marks, in 3 bits each. Its shape keeps only the
    lines with most marks, and tells how many they are. With no line it is 0."""
    for marks, first_shape, most_lines in (4, 10, 1), (3, 8, 2), (2, 5, 3), (1, 1, 4):
        if lines := tally >> 3 * (marks - 1) & 7:
            return first_shape + min(lines, most_lines) - 1
    return 0


_SHAPE_OF_TALLY = np.array(list(map(_shape_of, range(1 << 12))), np.uint8)


@subroutine
def tally_lines(board: Record) -> None:
    """Fills `tallies[move, direction]`, flattened. A cell is on at most five lines of one direction."""
    for at in range(2 * DIRECTIONS * board.cells):
        board.tallies[at] = 0
    for line in range(board.lines):
        if 0 < board.missing[line] < _LENGTH:
            one_line = 1 << 3 * (_LENGTH - 1 - board.missing[line])
            for at in range(board.line_from[line], board.line_from[line + 1]):
                board.tallies[DIRECTIONS * board.line_moves[at] + board.directions[line]] += one_line


@subroutine
def shape_at(board: Record, move: int, direction: int) -> int:
    """By the latest `tally_lines`."""
    return _SHAPE_OF_TALLY[board.tallies[DIRECTIONS * move + direction]]


@subroutine
def judge(board: Record, with_moves: int) -> float:
    """Returns a proof number for the attacker, who is next. `with_moves`, it also fills `scores`."""
    board.nodes += _NODES_PER_CALL
    tally_lines(board)
    weights = board.network
    for unit in range(CELL_UNITS):
        board.summed_units[unit] = 0
    for cell in range(board.cells):
        move = 2 * cell + board.attackers_side
        board.scores[move] = 1
        if board.marks[cell] == EMPTY and _is_on_a_begun_line(board, cell):
            _add_units_of(board, move)
            if with_moves:
                score = np.float32(0)
                for unit in range(CELL_UNITS):
                    score += board.cell_units[unit] * weights.move[unit]
                board.scores[move] = np.exp(np.float32(_TRUST_IN_MOVES) * score)
    if not board.ply:
        # An empty board has no shapes. Many first moves are about as good, and to compare them would take
        # several times as long as to prove one.
        board.scores[2 * board.roomiest_cell + board.attackers_side] = _COMMITTED

    work = float(weights.work_bias)
    for hidden in range(HIDDEN_UNITS):
        total = weights.hidden_bias[hidden]
        for unit in range(CELL_UNITS):
            total += board.summed_units[unit] * weights.hidden[unit, hidden]
        work += max(total, 0) * weights.work[hidden]
    return float(NUMBER_PER_WORK ** (min(max(work, 3.0), 20.0) - UNIT_WORK))


@subroutine
def _is_on_a_begun_line(board: Record, cell: int) -> bool:
    tallies = 0
    for at in range(2 * DIRECTIONS):
        tallies |= board.tallies[2 * DIRECTIONS * cell + at]
    return tallies != 0


@subroutine
def _add_units_of(board: Record, move: int) -> None:
    """Writes the units of the move's cell in `cell_units`, and adds them to `summed_units`."""
    weights, units = board.network, board.cell_units
    for unit in range(CELL_UNITS):
        units[unit] = weights.cell_bias[unit]
    for direction in range(DIRECTIONS):
        own, other = shape_at(board, move, direction), SHAPES + shape_at(board, move ^ 1, direction)
        for unit in range(CELL_UNITS):
            units[unit] += weights.shapes[own, unit] + weights.shapes[other, unit]
    for unit in range(CELL_UNITS):
        units[unit] = max(units[unit], np.float32(0))
        board.summed_units[unit] += units[unit]
