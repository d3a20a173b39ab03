"""Whether play can reach a board.

No part of a line-free board has a line, so any order of its marks that follows the turns is legal play.
A board with a line must be one move past such a board. Only gravity and `exact` limit the order, and call
for a search.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, cycle

from symcount._errors import InvalidBoardError, TooLargeError
from symcount._rules.play import Play, board_of
from symcount._rules.rules import Line, Rules
from symcount._rules.start import Start
from symcount._rules.text import EMPTY, OPPONENT, place
from symcount._views.wording import argument, if_taken, method


def legal_position(play: Play, marks: str, turn: str | None) -> Start:
    """Or `InvalidBoardError` with the cause. Without a `turn`, the game began as its turns say."""
    rules, ply = play.rules, marks.count("X") + marks.count("O")
    _check_support(rules, marks)
    if (swapped := _began_with_o(rules, marks, turn)) != play.swapped:
        play = Play(rules, swapped)
    board = board_of(marks)
    lines = {mark: made for mark in "XO" if (made := play.completed(board, mark))}
    before = list(_before_the_last_move(play, marks, lines)) if lines else [marks]
    if not any_has_move_order(play, before, ply - bool(lines)):
        kind = "alternating move order" if rules.turns == "XO" else "move order"
        how = ["under gravity"] * bool(rules.below) + ["without an exact line on the way"] * rules.exact
        raise InvalidBoardError(f"no {kind} builds this board {' and '.join(how)}")
    return position_of(play, marks)


def position_of(play: Play, marks: str) -> Start:
    """For marks that are known to be legal."""
    board = board_of(marks)
    made = play.completed(board, "X") or play.completed(board, "O")
    return Start(play, marks, made[0].ending) if made else Start(play, marks)


def _began_with_o(rules: Rules, marks: str, turn: str | None) -> bool:
    xs, os = marks.count("X"), marks.count("O")
    usual, counts = Play(rules), f"X has {xs} and O has {os}"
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
    if lead and turn not in (None, behind := "O" if lead > 0 else "X"):
        raise InvalidBoardError(
            f"{turn} would move twice running, since {counts}"
            + if_taken("turn", f"; pass {argument('turn', behind)}")
        )


def _check_support(rules: Rules, marks: str) -> None:
    floating = [cell for cell, lower in rules.below.items() if marks[cell] != EMPTY == marks[lower]]
    if floating:
        hanging = not any(marks[cell] == EMPTY != marks[lower] for cell, lower in rules.below.items())
        hint = "the rows look upside down: write the top row first" if hanging else "the cell below is empty"
        raise InvalidBoardError(f"floating mark at {place(min(floating), rules.shape)}; {hint}")


def _before_the_last_move(play: Play, marks: str, lines: dict[str, list[Line]]) -> Iterator[str]:
    """Each line-free board from which one move can have completed all of `lines` at once."""
    rules, ply = play.rules, marks.count("X") + marks.count("O")
    if len(lines) > 1:
        both = "players" if rules.pieces == "own" else "marks"
        raise InvalidBoardError(f"both {both} have a line, but play stops at the first")
    ((mark, made),) = lines.items()
    if mark not in play.marks(ply - 1):
        may_have_begun = rules.turns == "XO" and marks.count("X") == marks.count("O")
        hint = (
            if_taken("turn", f"; if {mark} moved last, pass {argument('turn', OPPONENT[mark])}")
            * may_have_begun
        )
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


# Whether some order of moves builds a line-free board.
#
# Under gravity, the question is whether the columns' words shuffle into the turns, XOXO... A search can lift
# marks off the tops, or take them from the bottoms in the order of play. An obstacle near one end stops the
# search from that end at once, and the other only after all else is tried. So both run, a step at a time.
#
# Under `exact`, a run that is too long must also have grown without ever being just k long.

# A step costs one for each stack that it handles, and about eight more whatever their number.
_MAX_WORK = 4_000_000
_WORK_PER_STEP = 8

Stacks = tuple[str, ...]  # the end of each is taken first
Search = Iterator[int]  # yields what each step has left to do, where 0 is success


def any_has_move_order(play: Play, boards: Iterable[str], ply: int) -> bool:
    """Whether one of `boards` can be built. Each has the marks that the turns give by this ply."""
    searches = [
        _taking_back(play, marks, ply) if play.rules.exact else _stacking(play, marks, ply)
        for marks in boards
    ]
    work = 0
    while searches:
        for search in searches.copy():
            left = next(search, None)
            if left is None:
                searches.remove(search)
            elif not left:
                return True
            elif (work := work + left + _WORK_PER_STEP) > _MAX_WORK:
                way = "drop" if play.rules.columns else "play"
                raise TooLargeError(
                    "the search for this board's move order reached its limit, with none found or ruled out",
                    if_taken(way, f"Give its moves to {method(way)} instead"),
                )
    return False


def _taking_back(play: Play, marks: str, ply: int) -> Search:
    """Takes back moves, with no exact line on the way, until no run is too long."""
    rules, seen = play.rules, set()
    runs = [
        (line, mark) for mark in rules.marks_that_count for line in rules.lines if _owns(marks, line, mark)
    ]
    boards = [(marks, ply, runs)]
    while boards:
        marks, ply, runs = boards.pop()
        if not (runs := [run for run in runs if _owns(marks, *run)]):
            yield from _stacking(play, marks, ply)
            continue
        if rules.below:
            tops = (c for c in range(rules.cells) if c not in rules.above or marks[rules.above[c]] == EMPTY)
            cells = [cell for cell in tops if marks[cell] in play.marks(ply - 1)]
        else:  # runs that do not touch can be built in any order, so it is enough to try those that do
            cells = _touching(runs)
        for cell in cells:
            yield len(runs) + len(rules.lines) // 8
            before = marks[:cell] + EMPTY + marks[cell + 1 :]
            if before not in seen and not play.completed(board_of(before), marks[cell]):
                seen.add(before)
                boards.append((before, ply - 1, runs))


def _owns(marks: str, line: tuple[int, ...], mark: str) -> bool:
    return all(marks[cell] == mark for cell in line)


def _touching(runs: list[tuple[tuple[int, ...], str]]) -> list[int]:
    """The cells of the first run, and of all that it is joined to."""
    cells = set(runs[0][0])
    while more := {cell for line, _ in runs if not cells.isdisjoint(line) for cell in line} - cells:
        cells |= more
    return sorted(cells)


def _stacking(play: Play, marks: str, ply: int) -> Search:
    rules = play.rules
    if not rules.below or rules.pieces != "own":
        return iter([0])
    stacked = {cell for column in rules.columns for cell in column}
    loose = ((cell,) for cell in range(rules.cells) if cell not in stacked and marks[cell] in "XO")
    stacks = ["".join(marks[cell] for cell in column).rstrip(EMPTY) for column in (*rules.columns, *loose)]
    turns = "".join(map(play.player, range(ply)))
    # Either search settles the board, so the pair ends when one does.
    return _in_turns(_search(stacks, turns[::-1]), _search([stack[::-1] for stack in stacks], turns))


def _in_turns(one: Search, other: Search) -> Search:
    for search in cycle((one, other)):
        if (step := next(search, None)) is None:
            return
        yield step


def _search(words: list[str], turns: str) -> Search:
    """Depth first. Yields how many stacks each step leaves."""
    alternate = "XX" not in turns and "OO" not in turns
    seen: set[Stacks] = set()
    path = [iter([_tallest_first(words)])]
    while path:
        stacks = next(path[-1], None)
        if stacks is None:
            path.pop()
            continue
        yield len(stacks)
        if stacks not in seen:
            seen.add(stacks)
            taker = turns[len(path) - 1]
            if not alternate or _can_balance(stacks, taker):
                path.append(_takes(stacks, taker))


def _can_balance(stacks: Stacks, player: str) -> bool:
    """`player` is always level or one mark ahead, so the other stacks must offset the swings of each."""
    for_x, for_o, swings = zip(*map(_leads, stacks), strict=True)
    own, others = (sum(for_x), sum(for_o)) if player == "X" else (sum(for_o), sum(for_x))
    return bool(max(swings) <= min(own, others + 1))


@lru_cache(maxsize=4096)
def _leads(stack: str) -> tuple[int, int, int]:
    """The most by which X and O are ever ahead among the marks taken from a stack, and the sum of the two."""
    balances = list(accumulate((1 if mark == "X" else -1 for mark in reversed(stack)), initial=0))
    return max(balances), -min(balances), max(balances) - min(balances)


def _takes(stacks: Stacks, player: str) -> Iterator[Stacks]:
    """Each way to take a mark of `player`. Tall stacks go first, which keeps most choices open."""
    for index, stack in enumerate(stacks):
        if stack[-1] == player and (not index or stack != stacks[index - 1]):
            yield _tallest_first([*stacks[:index], stack[:-1], *stacks[index + 1 :]])


def _tallest_first(stacks: list[str]) -> Stacks:
    return tuple(sorted(sorted(filter(None, stacks)), key=len, reverse=True))
