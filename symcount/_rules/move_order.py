"""Searches for an order of moves that builds a line-free board.

Under gravity, the question is whether the columns, read as words, can be shuffled into the word of the turns,
XOXO... One search lifts marks off the tops, and another takes them from the bottoms in the order of play. An
obstacle near one end stops the search from that end at once, but the other only after it has tried all else.
So both run, a step at a time.

Under `exact`, a run that is too long must also have grown without ever being just k long. A third search
takes moves back until no such run is left, and then hands the board to the first two.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, cycle

from symcount._errors import TooLargeError
from symcount._rules.play import Play, board_of
from symcount._rules.text import EMPTY
from symcount._views.wording import if_taken, method

# A step costs one for each stack that it handles, and about eight more whatever their number.
_MAX_WORK = 4_000_000
_WORK_PER_STEP = 8

Stacks = tuple[str, ...]  # the marks of each column. The last mark of each is taken first
# A search yields once for each step, so that several can take turns. What it yields is a measure of that
# step's work, such as the number of stacks that are left. It yields 0 on success, and ends on failure.
Search = Iterator[int]


def any_has_move_order(play: Play, boards: Iterable[str], ply: int) -> bool:
    """Whether one of `boards` can be built. Each has the marks that the turns give by this ply."""
    searches = [
        _taking_back(play, marks, ply) if play.rules.exact else _stacking(play, marks, ply)
        for marks in boards
    ]
    work = 0
    while searches:
        for search in searches.copy():
            step = next(search, None)
            if step is None:
                searches.remove(search)
                continue
            if step == 0:
                return True
            work += step + _WORK_PER_STEP
            if work > _MAX_WORK:
                way = "drop" if play.rules.columns else "play"
                raise TooLargeError(
                    "the search for this board's move order reached its limit, with none found or ruled out",
                    if_taken(way, f"Give its moves to {method(way)} instead"),
                )
    return False


def _taking_back(play: Play, marks: str, ply: int) -> Search:
    """Takes back moves, with no exact line on the way, until no run is too long."""
    rules = play.rules
    seen = set()
    runs = [
        (line, mark) for mark in rules.marks_that_count for line in rules.lines if _owns(marks, line, mark)
    ]
    boards = [(marks, ply, runs)]
    while boards:
        marks, ply, runs = boards.pop()
        runs = [run for run in runs if _owns(marks, *run)]
        if not runs:
            yield from _stacking(play, marks, ply)
            continue
        if rules.below:
            tops = (c for c in range(rules.cells) if c not in rules.above or marks[rules.above[c]] == EMPTY)
            cells = [cell for cell in tops if marks[cell] in play.marks(ply - 1)]
        else:  # runs that do not touch can be built in any order, so it is enough to try those that do
            cells = _touching(runs)
        for cell in cells:
            yield len(runs) + len(rules.lines) // 8  # the next test looks at every line, but briefly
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
    """Searches for an order in which the marks can have been dropped into their columns."""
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
    """Takes marks off the stacks as the turns demand, depth first. It yields how many stacks are left."""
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
    """False if the stacks cannot be emptied by alternate turns, with `player` first. True proves nothing.

    Among all the marks taken so far, `player` is always level or one ahead. So a lead in one stack must be
    made up in the others. In one stack, let p be the greatest lead of `player` and q that of the opponent.
    Let P and Q be their sums over all the stacks. Then:

        q <= P - p        the other stacks make up all of the opponent's lead
        p <= Q - q + 1    and all but one of the lead of `player`

    So each stack's *swing*, p + q, is at most P and at most Q + 1.
    """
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
