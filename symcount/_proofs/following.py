"""The move that a proof's strategy makes in a position.

A position does not tell the order of its marks. So this looks for an order in which the strategy would have
played just those marks. Any such order will do: the proof holds for it, and goes on from there.

These are the parts of each kind of node, as docs/formats.md gives them. A step is [moves, node, symmetry].

    ["replies", step, ...]                            the first move of each step is the reply that it answers
    ["threat", default step, [also, *step], ...]      likewise, and it answers the replies in `also` too
    ["pairs", pairs, sets node]
    ["sets", sets, [cells, answer, pairs, sets node], ...]    any of the `cells` gets this answer
    ["on_top", pairs]
    ["potential"]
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

    unplayed: frozenset[Mark]  # the position's marks that the moves followed so far have not put
    board: str
    real_cells: tuple[int, ...]  # for each cell here, its place in the real position

    def under(self, symmetry: Permutation) -> "_View":
        sources = inverse(symmetry)
        return _View(
            unplayed=frozenset((symmetry[cell], mark) for cell, mark in self.unplayed),
            board="".join(self.board[cell] for cell in sources),
            real_cells=tuple(self.real_cells[cell] for cell in sources),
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
            if not view.unplayed and start.mover(depth) == player:
                return position.move(view.real_cells[cell], mark)
            if (cell, mark) not in view.unplayed:
                break
            depth += 1
            view = view._replace(unplayed=view.unplayed - {(cell, mark)})
        else:
            if not onward or not view.unplayed:
                continue
            node, *symmetry = onward
            if symmetry:
                view = view.under(text.symmetries[symmetry[0]])
            if (node, view) in seen:
                continue
            seen.add((node, view))
            kind, *parts = text[node]
            if kind in ("replies", "threat"):
                steps = _steps(start, kind, parts, depth, view.unplayed)
                stack += [(step, depth + 1, view._replace(unplayed=unplayed)) for step, unplayed in steps]
            elif (answer := _by_rule(text, position, kind, parts, view)) is not None:
                return position.moves[0] if answer == _ANY_MOVE else view.real_cells[answer]
    return None


def _mark(start: Start, number: int, depth: int) -> Mark:
    """The cell and the mark that a move's number stands for."""
    which, cell = divmod(number, start.rules.cells)
    return cell, "XO"[which] if start.rules.pieces == "either" else start.puts(depth)


def _steps(
    start: Start, kind: str, parts: list[Any], depth: int, unplayed: frozenset[Mark]
) -> Iterator[tuple[Step, frozenset[Mark]]]:
    """For each mark that can have been the reply: the step that answers it, and the marks then left."""
    if kind == "threat":
        default, *answers = parts
    else:
        # A `replies` node reads as a threat that has no default step, and whose `also` lists are empty.
        default = None
        answers = [[[], *step] for step in parts]
    listed = {
        _mark(start, number, depth): [moves, *onward]
        for also, (reply, *moves), *onward in answers
        for number in (reply, *also)
    }
    for mark in unplayed:
        if mark[1] in start.puts(depth) and (step := listed.get(mark, default)):
            yield step, unplayed - {mark}


def _by_rule(text: ProofText, position: Start, kind: str, parts: list[Any], view: _View) -> int | None:
    """At a node that gives a rule in place of steps: the cell to play in the view, _ANY_MOVE, or None."""
    player = position.turn
    theirs = frozenset(cell for cell, mark in view.unplayed if mark != player)
    if kind == "pairs":
        return _by_pairing(text, view.board, player, theirs, *parts)
    if kind == "on_top":
        return _on_top(text.start, view.board, player, theirs, {cell for cell, _ in view.unplayed}, parts[0])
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
    return view.real_cells.index(heaviest)


def _on_top(
    start: Start, board: str, player: str, theirs: Iterable[int], added: set[int], pairs: list[list[int]]
) -> int | None:
    """The one answer that the player still owes: a cell's partner, or else the cell on top of it."""
    partners = {a: b for pair in pairs for a, b in (pair, pair[::-1])}
    for column in start.rules.columns:
        free = [cell for cell in column if (board[cell] == EMPTY or cell in added) and cell not in partners]
        partners |= zip(free[::2], free[1::2], strict=False)  # from the bottom, two by two
    owed = [partners.get(cell) for cell in theirs if board[partners.get(cell, cell)] != player]
    return owed[0] if len(owed) == 1 and owed[0] is not None and board[owed[0]] == EMPTY else None


class _Pairing(NamedTuple):
    """One order of the opponent's marks, as far as it has been followed."""

    pairs: list[list[int]]
    answers: list[int]  # the cells that the strategy has just answered with
    sets_node: int | None
    unplayed: frozenset[int]  # the opponent's marks that are still to come
    move: int  # the one answer that is not yet on the board, or _ANY_MOVE


def _by_pairing(
    text: ProofText,
    board: str,
    player: str,
    theirs: frozenset[int],
    pairs: list[list[int]],
    sets_node: int | None,
) -> int | None:
    """Follows a pairing strategy. It takes the opponent's new marks in some order, and looks up each answer.

    In an order that the strategy could have played, each answer is already on the board, except perhaps the
    last. That one is the move. An answer cannot be a mark of the opponent's that is still to come.
    """
    walks = [_Pairing(pairs, answers=[], sets_node=sets_node, unplayed=theirs, move=_ANY_MOVE)]
    seen = set()
    while walks:
        pairs, answers, sets_node, unplayed, move = walks.pop()
        answers = answers + [b for pair in pairs for a, b in (pair, pair[::-1]) if a in unplayed]
        owed = {cell for cell in answers if board[cell] == EMPTY} | ({move} - {_ANY_MOVE})
        if len(owed) > 1 or not unplayed.isdisjoint(answers):
            continue
        if sets_node is None:
            sets, choices = [], []
        else:
            _, sets, *choices = text[sets_node]
        in_play = {cell for cells in sets for cell in cells}.difference(*pairs)
        unplayed = unplayed & in_play
        move = max(owed, default=_ANY_MOVE)
        if not unplayed:
            return move
        if (sets_node, unplayed, move) not in seen:
            seen.add((sets_node, unplayed, move))
            for cells, answer, pairs, onward in choices:
                for cell in unplayed.intersection(cells):
                    walks.append(_Pairing(pairs, [answer], onward, unplayed - {cell}, move))
    return None
