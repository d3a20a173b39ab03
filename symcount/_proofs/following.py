"""The move that a proof's strategy makes in a position.

A position does not tell the order of its marks. So this looks for an order in which the strategy would have
played just those marks. Any such order will do: the proof holds for it, and goes on from there.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from symcount._proofs import potential_applies
from symcount._proofs.file import ProofText, Step
from symcount._rules.start import Move, Start
from symcount._rules.symmetry import Permutation, inverse
from symcount._rules.text import EMPTY, OPPONENT

Mark = tuple[int, str]  # a cell, and what was put on it

_ANY_MOVE = -1


class _View(NamedTuple):
    """The position as a node sees it, after the symmetries of the steps that led to that node."""

    left: frozenset[Mark]  # the marks that no move has yet accounted for
    board: str
    frame: tuple[int, ...]  # for each cell here, its place in the real position

    def under(self, symmetry: Permutation) -> "_View":
        sources = inverse(symmetry)
        return _View(
            left=frozenset((symmetry[cell], mark) for cell, mark in self.left),
            board="".join(self.board[cell] for cell in sources),
            frame=tuple(self.frame[cell] for cell in sources),
        )


def move_in(text: ProofText, position: Start) -> Move | None:
    """For the player who is next. None if the position cannot arise while that player follows the proof."""
    start = text.start
    added = frozenset((cell, mark) for cell, mark in enumerate(position.marks) if mark != start.marks[cell])
    if any(start.marks[cell] != EMPTY for cell, _ in added):
        return None
    for move in position.moves:
        child = position.after(move)
        if child.outcome(0, child.ending) == position.turn:
            return move
    return _move_from_the_nodes(text, position, _View(added, position.marks, tuple(range(start.rules.cells))))


def _move_from_the_nodes(text: ProofText, position: Start, whole: _View) -> Move | None:
    """Depth first through the steps whose moves are all among the position's marks."""
    start = text.start
    player = position.turn
    stack = [(text.strategies[player], 0, whole)]  # a step, the depth at which it begins, and its view
    seen = set()
    while stack:
        (moves, *onward), depth, view = stack.pop()
        for number in moves:
            cell, mark = _mark(start, number, depth)
            if not view.left and start.mover(depth) == player:
                return position.move(view.frame[cell], mark)
            if (cell, mark) not in view.left:
                break
            depth += 1
            view = view._replace(left=view.left - {(cell, mark)})
        else:
            if not onward or not view.left:
                continue
            node, *symmetry = onward
            if symmetry:
                view = view.under(text.symmetries[symmetry[0]])
            if (node, view) in seen:
                continue
            seen.add((node, view))
            kind, *parts = text[node]
            if kind in ("replies", "threat"):
                steps = _steps(start, kind, parts, depth, view.left)
                stack += [(step, depth + 1, view._replace(left=left)) for step, left in steps]
            elif (answer := _by_rule(text, position, kind, parts, view)) is not None:
                return position.moves[0] if answer == _ANY_MOVE else view.frame[answer]
    return None


def _mark(start: Start, number: int, depth: int) -> Mark:
    """The cell and the mark that a move's number stands for."""
    which, cell = divmod(number, start.rules.cells)
    return cell, "XO"[which] if start.rules.pieces == "either" else start.puts(depth)


def _steps(
    start: Start, kind: str, parts: list[Any], depth: int, left: frozenset[Mark]
) -> Iterator[tuple[Step, frozenset[Mark]]]:
    """For each mark that can have been the reply: the step that answers it, and the marks then left."""
    if kind == "threat":
        default, *answers = parts
    else:  # the same, with no default step and no other replies that a step `also` serves
        default, *answers = None, *([[], *step] for step in parts)
    listed = {
        _mark(start, number, depth): [moves, *onward]
        for also, (reply, *moves), *onward in answers
        for number in (reply, *also)
    }
    for mark in left:
        if mark[1] in start.puts(depth) and (step := listed.get(mark, default)):
            yield step, left - {mark}


def _by_rule(text: ProofText, position: Start, kind: str, parts: list[Any], view: _View) -> int | None:
    """At a node that gives a rule in place of steps: the cell to play in the view, _ANY_MOVE, or None."""
    player = position.turn
    theirs = frozenset(cell for cell, mark in view.left if mark != player)
    if kind == "pairs":
        return _to_block(text, view.board, player, theirs, *parts)
    if kind == "on_top":
        return _on_top(text.start, view.board, player, theirs, {cell for cell, _ in view.left}, parts[0])
    return _by_potential(position, view)


def _by_potential(position: Start, view: _View) -> int | None:
    """Erdős and Selfridge's rule: take the cell that lies on the most weight of the opponent's open lines."""
    lines = position.open_lines(OPPONENT[position.turn])
    if not lines or not potential_applies(position.rules):  # then such a node has no line left to block
        return _ANY_MOVE
    one = 1 << len(view.board)  # a line that lacks n cells weighs 2^-n of this
    if sum(one >> len(cells) for cells in lines) >= one:
        return None
    weights = Counter[int]()
    for cells in lines:
        weights.update(dict.fromkeys(cells, one >> len(cells)))
    ((heaviest, _),) = weights.most_common(1)
    return view.frame.index(heaviest)


def _on_top(
    start: Start, board: str, player: str, theirs: Iterable[int], added: set[int], pairs: list[list[int]]
) -> int | None:
    """The one answer that the player still owes: a cell's partner, or else the cell on top of it."""
    partners = {a: b for pair in pairs for a, b in (pair, pair[::-1])}
    for column in start.rules.columns:
        free = [cell for cell in column if (board[cell] == EMPTY or cell in added) and cell not in partners]
        partners |= zip(free[::2], free[1::2], strict=False)
    owed = [partners.get(cell) for cell in theirs if board[partners.get(cell, cell)] != player]
    return owed[0] if len(owed) == 1 and owed[0] is not None and board[owed[0]] == EMPTY else None


def _to_block(
    text: ProofText,
    board: str,
    player: str,
    theirs: frozenset[int],
    pairs: list[list[int]],
    sets_node: int | None,
) -> int | None:
    """Follows a pairing strategy. It takes the opponent's new marks in some order, and looks up each answer.

    An answer must already hold the player's mark, or a mark that was taken earlier and so blocks nothing. One
    answer may be still empty, and that is the move.
    """
    walks: list[tuple[list[list[int]], list[int], int | None, frozenset[int], int]] = [
        (pairs, [], sets_node, theirs, _ANY_MOVE)
    ]
    seen = set()
    while walks:
        pairs, answers, sets_node, left, move = walks.pop()
        answers = answers + [b for pair in pairs for a, b in (pair, pair[::-1]) if a in left]
        owed = {cell for cell in answers if board[cell] == EMPTY} | ({move} - {_ANY_MOVE})
        if len(owed) > 1 or not left.isdisjoint(answers):
            continue
        sets, *choices = [[]] if sets_node is None else text[sets_node][1:]
        in_play = {cell for cells in sets for cell in cells}.difference(*pairs)
        left = left & in_play
        move = max(owed, default=_ANY_MOVE)
        if not left:
            return move
        if (sets_node, left, move) not in seen:
            seen.add((sets_node, left, move))
            for cells, answer, pairs, onward in choices:
                walks += [(pairs, [answer], onward, left - {cell}, move) for cell in left.intersection(cells)]
    return None
