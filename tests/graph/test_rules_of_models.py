"""The user's functions: their mistakes are explained, and compiled they mean what they mean in Python."""

import functools
import itertools
import math
import re
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from random_models import assert_agrees, compiling_at_once, enumeration_of

from symcount import InvalidBoardError, InvalidGameError, Model, state_graph
from symcount._graph.compiled.expansion import CompiledExpander

LINES = [(0, 1), (2, 3), (0, 2), (1, 3)]
NEIGHBOURS = {0: [1, 2], 1: [0, 3], 2: [0, 3], 3: [1, 2]}
SIZES = SimpleNamespace(cells=4)


def put_a_mark(board):
    for cell in range(4):
        if board[cell] == 0:
            yield board.put(cell, board.turn + 1)


def draw(board):
    return 0


def square(moves=put_a_mark, outcome=None, stuck=draw, **keywords):
    return Model("../..", moves, outcome, stuck=stuck, **keywords)


def at_the_end(mistake):
    """Rules that go wrong only once the board is full, so that compiled rules meet the mistake."""

    def outcome(board):
        return None if 0 in board else mistake(board)

    return square(outcome=outcome)


@pytest.mark.filterwarnings("error:the rules run in Python")
@pytest.mark.parametrize("how", [nullcontext, compiling_at_once])
@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda board: 1 // (board[0] - board[0]), "line .* of test_rules_of_models.py.*ZeroDivisionError"),
        (lambda board: board[4], "index 4 is off the board: the cells go from 0 to 3"),
        (lambda board: board[-1], "index -1 is off the board"),
        (lambda board: board.put(0, 3)[0], "value 3 is out of range.* from 0 to 2"),
        (lambda board: len([board[a + b] for a, b in LINES if a < b]), "index 5 is off the board"),
        (lambda board: LINES[board[0] + 3][0], "IndexError"),
    ],
)
def test_a_mistake_that_only_running_shows(how, mistake, cause):
    with how(), pytest.raises(InvalidGameError, match=cause) as raised:
        state_graph(at_the_end(mistake))
    assert re.search(r"The board is:\n +[XO] [XO]\n +[XO] [XO]\n", str(raised.value))


def assigns(board):
    board[0] = 1


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (square(lambda board: [0, 1]), "yielded 0, but must yield the board"),
        (square(lambda board: board.put(0, 1)), "it returned one board"),
        (square(lambda board: None), "it returned None"),
        (square(lambda board: itertools.repeat(board)), "more than 65,536"),
        (square(lambda board: [board.put(0, "X")]), "value 'X' is no int"),
        (square(lambda board: [board.again]), "again without its brackets"),
        (square(outcome=lambda board: board[:2]), r"list\(board\)"),
        (square(outcome=lambda board: board[0, 1]), r"row \* width"),
        (square(assigns), r"board.put\(index, value\) gives a new one"),
        (square(stuck=None), "no move and no outcome"),
        (square(stuck=lambda board: None), "stuck must return an int"),
        (square(outcome=lambda board: False), "returned False"),
        (square(outcome=lambda board: "X"), "returned 'X'"),
        (square(outcome=lambda board: 1 << 70), "must lie between"),
        (square(stuck=lambda board, calls=itertools.count(): next(calls)), "asked twice"),  # noqa: B008
        (square(stuck=lambda board, calls=itertools.count(): next(calls), symmetries=[]), "asked twice"),  # noqa: B008
        (Model("#./..", lambda board: [board.put(0, 1)]), "cell 0 is a hole"),
    ],
)
def test_a_newcomers_mistake(model, cause):
    with pytest.raises(InvalidGameError, match=cause) as raised:
        state_graph(model)
    assert re.search(r"The board is:\n +\S \S\n +\S \S\n", str(raised.value))


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"start": "../."}, "equally long"),
        ({"start": "a."}, "holds 'a', which is not among the symbols"),
        ({"start": "##"}, "at least one cell"),
        ({"symbols": ".."}, "no character twice"),
        ({"symbols": ".#"}, "is a hole"),
        ({"moves": None}, "must be a function"),
        ({"players": 0}, "players"),
        ({"counters": 5}, "must be a list"),
        ({"symmetries": [1, 0]}, "a symmetry must be a list"),
        ({"symmetries": [[0, 0]]}, "each cell from 0 to 1 once"),
        ({"start": "#.", "symmetries": [[1, 0]]}, "exchanges a hole"),
    ],
)
def test_a_model_that_makes_no_game(keywords, cause):
    with pytest.raises(InvalidGameError, match=cause):
        Model(**{"start": "..", "moves": put_a_mark} | keywords)


@pytest.mark.parametrize("keywords", [{"text": "..."}, {"text": "#./.."}, {"turn": 2}, {"counters": [3]}])
def test_a_board_that_the_model_cannot_have(keywords):
    with pytest.raises(InvalidBoardError):
        square(counters=[3]).board(**{"text": "../.."} | keywords)


def test_a_board_as_people_type_it():
    model = square()
    assert model.board("X .\r\n. O\r\n") == model.board("X..O") == model.board("X./.O")


@functools.cache
def weight(cell):
    return NEIGHBOURS[cell][-1] + math.gcd(cell, 2)


def everyday_score(board):
    marked = [cell for cell in range(SIZES.cells) if board[cell] == 1]
    score = sum(weight(cell) for cell in marked if cell in {0, 3}) - 7 // -2 + -7 % 3
    score += any(all(board[cell] == mark for cell in line) for line in LINES for mark in (1, 2))
    score += max(board[other] for other in NEIGHBOURS[marked[0]]) * sorted(value for value in board)[-1]
    # Python stops at the first item, and so never reads off the board.
    return score + any(board[cell] > 0 for cell in range(9)) + all(board[cell] < 0 for cell in range(9))


def returned_moves(board):
    return (board.put(cell, board.turn + 1) for cell, value in enumerate(board) if not value)


@pytest.mark.filterwarnings("error:the rules run in Python")
def test_everyday_python_compiles():
    model = square(returned_moves, stuck=everyday_score)
    with compiling_at_once():
        graph = state_graph(model)
    assert_agrees(graph, enumeration_of(model))


def uses_itertools(board):
    return len(list(itertools.permutations(range(board[0]))))


def catches(board):
    try:
        return 1 // (board[0] - 1)
    except ZeroDivisionError:
        return -1


def outgrows_a_word(board):
    return (board[0] << 62) * 4 % 7


def sums_past_a_word(board):
    return sum([board[0] << 61] * 4) % 7


def keeps_a_generator(board):
    values = (value for value in board)
    return sum(values) + sum(values)


@pytest.mark.parametrize(
    ("score", "line"),
    [
        (uses_itertools, "itertools.permutations.*outside the function"),
        (catches, "try"),
        (outgrows_a_word, "outgrew 64 bits.*<< 62"),
        (sums_past_a_word, "outgrew 64 bits"),
        (keeps_a_generator, "values = "),
    ],
)
def test_other_python_runs_as_it_is_and_a_note_names_the_line(score, line):
    model = square(stuck=score)
    note = f"the rules run in Python.*{line}"
    with compiling_at_once(), pytest.warns(RuntimeWarning, match=note):
        graph = state_graph(model)
    assert_agrees(graph, enumeration_of(model))


def test_compiled_rules_that_differ_from_python_are_caught(monkeypatch):
    def with_a_wrong_outcome(*arguments):
        expansion = expand(*arguments)
        expansion.outcomes[expansion.outcomes == 0] = 5
        return expansion

    expand = CompiledExpander.expand
    monkeypatch.setattr(CompiledExpander, "expand", with_a_wrong_outcome)
    with compiling_at_once(), pytest.warns(RuntimeWarning, match="another answer"):
        graph = state_graph(square())
    assert graph.count_games().by_outcome == {0: math.factorial(4)}
