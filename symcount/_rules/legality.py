"""Whether play can reach a board.

No part of a line-free board has a line, so any order of its marks that follows the turns is legal play.
A board with a line must be one move past such a board. Only gravity and `exact` limit the order, and for
them `move_order` searches.

That argument needs the first line to end the game, so under any new rule a board with marks is refused.
"""

from collections.abc import Iterator

from symcount._errors import InvalidBoardError
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.move_order import any_has_move_order
from symcount._rules.play import Play, board_of
from symcount._rules.rules import Line, Rules
from symcount._rules.start import Start
from symcount._rules.text import EMPTY, OPPONENT, place
from symcount._views.wording import argument, if_taken


def legal_position(play: Play, marks: str, turn: str | None) -> Start:
    """The position with these marks, or `InvalidBoardError` with the reason that play cannot reach it.

    Without a `turn`, the game began as its turns say.
    """
    rules = play.rules
    ply = marks.count("X") + marks.count("O")
    if ply:
        _require_standard_rules(rules)
    _check_support(rules, marks)
    swapped = _began_with_o(rules, marks, turn)
    if swapped != play.swapped:
        play = Play(rules, swapped)
    if not ply:
        return Start(play, marks)

    board = board_of(marks)
    lines = {mark: made for mark in "XO" if (made := play.completed(board, mark))}
    if lines:
        has_order = any_has_move_order(play, list(_before_the_last_move(play, marks, lines)), ply - 1)
    else:
        has_order = any_has_move_order(play, [marks], ply)
    if not has_order:
        raise _no_move_order(rules)
    return position_of(play, marks)


def position_of(play: Play, marks: str) -> Start:
    """The position with these marks, which are known to be legal."""
    _require_standard_rules(play.rules)
    board = board_of(marks)
    made = play.completed(board, "X") or play.completed(board, "O")
    return Start(play, marks, made[0].ending) if made else Start(play, marks)


def _require_standard_rules(rules: Rules) -> None:
    STANDARD_RULES.require(rules, "the check that play can reach a board")


def _no_move_order(rules: Rules) -> InvalidBoardError:
    kind = "alternating move order" if rules.turns == "XO" else "move order"
    conditions = []
    if rules.below:
        conditions.append("under gravity")
    if rules.exact:
        conditions.append("without an exact line on the way")
    return InvalidBoardError(f"no {kind} builds this board {' and '.join(conditions)}")


def _began_with_o(rules: Rules, marks: str, turn: str | None) -> bool:
    """Also checks that the numbers of marks fit the turns."""
    xs, os = marks.count("X"), marks.count("O")
    usual = Play(rules)
    counts = f"X has {xs} and O has {os}"
    if rules.pieces == "same" and os:
        raise InvalidBoardError(
            f"with {argument('pieces', 'same')} every mark is an X, but the board has an O"
        )
    if rules.turns != "XO":
        due = sum(usual.player(ply) == "X" for ply in range(xs + os))
        turns = f"under {argument('turns', rules.turns)}"
        if rules.pieces == "own" and xs != due:
            raise InvalidBoardError(f"{turns}, X has {due} of the first {xs + os} marks, but {counts}")
        if turn not in (None, usual.player(xs + os)):
            raise InvalidBoardError(f"{turns}, {usual.player(xs + os)} is next at ply {xs + os}, not {turn}")
    elif rules.pieces == "own":
        _check_alternation(xs - os, turn, counts)
    return turn not in (None, usual.player(xs + os))


def _check_alternation(lead: int, turn: str | None, counts: str) -> None:
    if abs(lead) > 1:
        raise InvalidBoardError(f"players alternate, so their marks differ by one at most, but {counts}")
    if turn is None and lead < 0:
        raise InvalidBoardError(
            f"O has more marks than X ({counts}), but X moves first by default"
            + if_taken("turn", f"; if O began, pass {argument('turn', 'X')}")
        )
    behind = "O" if lead > 0 else "X"
    if lead and turn not in (None, behind):
        raise InvalidBoardError(
            f"{turn} would move twice running, since {counts}"
            + if_taken("turn", f"; pass {argument('turn', behind)}")
        )


def _check_support(rules: Rules, marks: str) -> None:
    stacked = rules.below.items()
    floating = [upper for upper, lower in stacked if marks[upper] != EMPTY and marks[lower] == EMPTY]
    if floating:
        hanging = not any(marks[upper] == EMPTY and marks[lower] != EMPTY for upper, lower in stacked)
        hint = "the rows look upside down: write the top row first" if hanging else "the cell below is empty"
        raise InvalidBoardError(f"floating mark at {place(min(floating), rules.shape)}; {hint}")


def _before_the_last_move(play: Play, marks: str, lines: dict[str, list[Line]]) -> Iterator[str]:
    """Each line-free board from which one move can have completed all of `lines` at once."""
    rules = play.rules
    ply = marks.count("X") + marks.count("O")
    if len(lines) > 1:
        both = "players" if rules.pieces == "own" else "marks"
        raise InvalidBoardError(f"both {both} have a line, but play stops at the first")
    ((mark, made),) = lines.items()
    if mark not in play.marks(ply - 1):
        may_have_begun = rules.turns == "XO" and marks.count("X") == marks.count("O")
        hint = ""
        if may_have_begun:
            hint = if_taken("turn", f"; if {mark} moved last, pass {argument('turn', OPPONENT[mark])}")
        did = "ended the game" if rules.variants else "won"
        raise InvalidBoardError(f"{OPPONENT[mark]} moved after {mark} had {did} by completing a line{hint}")
    common = set(made[0].cells).intersection(*(line.cells for line in made))
    if not common:
        raise InvalidBoardError(f"no one cell lies on all of {mark}'s lines, so play went on after a win")
    covered = {lower for cell, lower in rules.below.items() if marks[cell] != EMPTY}
    if common <= covered:
        raise InvalidBoardError(f"marks rest on top of {mark}'s line, so play went on after a win")
    for cell in sorted(common - covered):
        before = marks[:cell] + EMPTY + marks[cell + 1 :]
        # To take a mark from a run that is too long can leave an exact line.
        if not (rules.exact and play.completed(board_of(before), mark)):
            yield before
