"""The move that a proof's strategy makes in a position.

A position does not tell the order of its marks. So this looks for an order in which the strategy would have
played just those marks. Any such order will do: the proof holds for it, and goes on from there.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from symcount._proofs import potential_applies
from symcount._proofs.file import ProofText, Step
from symcount._rules.start import Move, Start
from symcount._rules.text import EMPTY, OPPONENT

Mark = tuple[int, str]
# A step, the depth at which it begins, the marks that no move has yet accounted for, and the board. The last
# two are turned as the step sees them, and the frame has each cell's place in the position.
_Walk = tuple[Step, int, frozenset[Mark], str, tuple[int, ...]]


def move_in(text: ProofText, position: Start) -> Move | None:
    """For the player who is next. None if the position cannot arise while that player follows the proof."""
    start, player = text.start, position.turn
    added = {
        (c, new) for c, (old, new) in enumerate(zip(start.marks, position.marks, strict=True)) if old != new
    }
    if any(start.marks[cell] != EMPTY for cell, _ in added):
        return None
    for move in position.moves:
        child = position.after(move)
        if child.outcome(0, child.ending) == player:
            return move
    walks: list[_Walk] = [
        (text.strategies[player], 0, frozenset(added), position.marks, tuple(range(start.rules.cells)))
    ]
    seen = set()
    while walks:
        (moves, *onward), depth, left, board, frame = walks.pop()
        for number in moves:
            mark = _mark(start, number, depth)
            if not left and start.mover(depth) == player:
                return position.move(frame[mark[0]], mark[1])
            if mark not in left:
                break
            depth, left = depth + 1, left - {mark}
        else:
            if not onward or not left:
                continue
            if onward[1:]:
                images = text.symmetries[onward[1]]
                sources = sorted(range(len(board)), key=images.__getitem__)
                left = frozenset((images[cell], mark) for cell, mark in left)
                board, frame = (
                    "".join(board[cell] for cell in sources),
                    tuple(frame[cell] for cell in sources),
                )
            if (state := (onward[0], left, frame)) in seen:
                continue
            seen.add(state)
            kind, *parts = text[onward[0]]
            if kind in ("replies", "threat"):
                walks += [(*each, board, frame) for each in _steps(start, kind, parts, depth, left)]
            elif (cell := _by_rule(text, position, kind, parts, left, board, frame)) is not None:
                return position.moves[0] if cell < 0 else frame[cell]
    return None


def _mark(start: Start, number: int, depth: int) -> Mark:
    which, cell = divmod(number, start.rules.cells)
    return cell, "XO"[which] if start.rules.pieces == "either" else start.puts(depth)


def _steps(
    start: Start, kind: str, parts: list[Any], depth: int, left: frozenset[Mark]
) -> Iterator[tuple[Step, int, frozenset[Mark]]]:
    """What follows from taking each of the marks that are left as the reply."""
    default, *answers = parts if kind == "threat" else [None, *([[], *step] for step in parts)]
    listed = {
        _mark(start, number, depth): [moves, *onward]
        for also, (reply, *moves), *onward in answers
        for number in (reply, *also)
    }
    for mark in left:
        if mark[1] in start.puts(depth) and (step := listed.get(mark, default)):
            yield step, depth + 1, left - {mark}


def _by_rule(
    text: ProofText,
    position: Start,
    kind: str,
    parts: list[Any],
    left: frozenset[Mark],
    board: str,
    frame: tuple[int, ...],
) -> int | None:
    """The cell, as the node sees the board; -1 if any move will do; or None."""
    player = position.turn
    theirs = frozenset(cell for cell, mark in left if mark != player)
    if kind == "pairs":
        return _to_block(text, board, player, theirs, *parts)
    if kind == "on_top":
        return _on_top(text.start, board, player, theirs, {cell for cell, _ in left}, parts[0])
    lines = position.open_lines(OPPONENT[player])
    if not lines or not potential_applies(position.rules):  # then such a node has no line left to block
        return -1
    weights = Counter[int]()
    for cells in lines:
        weights.update(dict.fromkeys(cells, 1 << len(board) - len(cells)))
    is_low = sum(1 << len(board) - len(cells) for cells in lines) < 1 << len(board)
    return frame.index(weights.most_common(1)[0][0]) if is_low else None


def _on_top(
    start: Start, board: str, player: str, theirs: Iterable[int], added: set[int], pairs: list[list[int]]
) -> int | None:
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
    family: int | None,
) -> int | None:
    """Takes the opponent's new marks in some order. Each answer must be the player's already, or be a mark
    that was taken earlier and so blocks nothing. One may be still empty, and that is the move."""
    walks: list[tuple[list[list[int]], list[int], int | None, frozenset[int], int]] = [
        (pairs, [], family, theirs, -1)
    ]
    seen = set()
    while walks:
        pairs, answers, family, left, move = walks.pop()
        answers = answers + [b for pair in pairs for a, b in (pair, pair[::-1]) if a in left]
        owed = {cell for cell in answers if board[cell] == EMPTY} | ({move} - {-1})
        if len(owed) > 1 or not left.isdisjoint(answers):
            continue
        sets, *choices = [[]] if family is None else text[family][1:]
        in_play = {cell for cells in sets for cell in cells}.difference(*pairs)
        left, move = left & in_play, max(owed, default=-1)
        if not left:
            return move
        if (family, left, move) not in seen:
            seen.add((family, left, move))
            for cells, answer, pairs, onward in choices:
                walks += [(pairs, [answer], onward, left - {cell}, move) for cell in left.intersection(cells)]
    return None
