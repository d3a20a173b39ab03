"""What a user would write instead of a state graph: a breadth-first search in a dict, with no symmetry.

It runs a model's own functions. It only builds the graph, and answers no question.
"""

from itertools import islice

from symcount import Model


class PlainBoard(tuple[int, ...]):
    turn = 0

    def put(self, index: int, value: int) -> "PlainBoard":
        values = list(self)
        values[index] = value
        return PlainBoard(values)


def positions_searched(model: Model, most: int) -> int:
    """For models whose players alternate, and whose rules read the turn only of the board they are given."""
    start = (tuple(model.board(model.start)), 0)
    waiting = [start]
    numbers = {start: 0}
    targets: list[list[int]] = []
    for values, turn in islice(waiting, most):
        board = PlainBoard(values)
        board.turn = turn
        row = []
        if model.outcome is None or model.outcome(board) is None:
            for after in model.moves(board):
                position = (tuple(after), (turn + 1) % model.players)
                number = numbers.setdefault(position, len(waiting))
                if number == len(waiting):
                    waiting.append(position)
                row.append(number)
        targets.append(row)
    return len(targets)
