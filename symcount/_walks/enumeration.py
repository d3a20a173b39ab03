"""Fills and games one by one.

Each walk is depth first and keeps only its path. So it takes almost no memory, and its first item comes at
once on any board. The walk over games asks `Play` for every move and ending, and so follows any rule.
"""

from collections.abc import Iterator, Sequence
from operator import xor

from symcount._rules.play import board_of
from symcount._rules.start import Move, Start
from symcount._rules.symmetry import Permutation

Moves = tuple[Move, ...]
Symmetries = Sequence[Permutation]
_Node = tuple[Moves, int, int, Symmetries]  # the moves, the board, its ending, and the unbroken symmetries


def group_for(start: Start, classes: bool) -> Symmetries:
    return start.symmetries if classes else [tuple(range(start.rules.cells))]


def fills_with(added_os: int, start: Start, group: Symmetries) -> Iterator[tuple[str, bool, bool, int]]:
    """The least fill of each class that puts O on `added_os` of the empty cells, in order of text.

    Each comes as its marks, whether X has a line, whether O has one, and the size of its class.

    A board is its O's as bits, cell 0 highest, so the image with the least text is the greatest number.
    Without its last O, such a board is again the greatest of its images (Read's orderly generation). So a
    branch ends as soon as a symmetry improves on it.
    """
    cells = start.rules.cells
    empty = start.empty
    bits = [1 << cells - 1 - cell for cell in range(cells)]
    given = sum(bit for bit, mark in zip(bits, start.marks, strict=True) if mark == "O")
    lines = [sum(bits[cell] for cell in line) for line in start.rules.lines]
    as_marks = str.maketrans("01", "XO")

    def toggled(images: list[int], place: int) -> list[int]:
        cell = empty[place]
        return list(map(xor, images, [bits[g[cell]] for g in group]))

    images = [given] * len(group)  # of the board so far, which comes first
    chosen: list[int] = []  # the places in `empty` that hold an O
    place = 0  # the next one to try
    while True:
        if len(chosen) == added_os:
            board = images[0]
            parts = [board & line for line in lines]  # the O's on each line
            marks = f"{board:0{cells}b}".translate(as_marks)
            for cell in start.rules.blocked:
                marks = marks[:cell] + start.marks[cell] + marks[cell + 1 :]
            x_has_line = 0 in parts
            o_has_line = 0 in map(xor, parts, lines)
            yield marks, x_has_line, o_has_line, len(group) // images.count(board)
        elif len(chosen) + len(empty) - place >= added_os:  # enough cells are left for the O's
            longer = toggled(images, place)
            if longer[0] == max(longer):
                images = longer
                chosen.append(place)
            place += 1
            continue
        # This branch is done. Take back the last O, and try the places after it.
        if not chosen:
            return
        taken_back = chosen.pop()
        images = toggled(images, taken_back)
        place = taken_back + 1


def games_of(start: Start, group: Symmetries) -> Iterator[tuple[Moves, int, int, int]]:
    """The least game of each class: its moves, its last board, its ending, and the size of its class.

    Games come in the order of their moves, since `children` tries those as `Play.moves` lists them.

    A symmetry is *unbroken* while it fixes every cell that has been played. A game is the least of its class
    if no unbroken symmetry carries the next move to a lower cell. Those that are unbroken at the end are the
    ones that fix the game.
    """
    play = start.play
    options = start.options
    last = len(start.empty)

    def children(moves: Moves, board: int, unbroken: Symmetries) -> Iterator[_Node]:
        fixing = unbroken
        for cell, mark, child in play.moves(board, options[len(moves)]):
            if len(unbroken) > 1:
                if any(g[cell] < cell for g in unbroken):
                    continue
                fixing = [g for g in unbroken if g[cell] == cell]
            yield (*moves, start.move(cell, mark)), child, play.ending(child, cell, mark), fixing

    root: _Node = (), board_of(start.marks), start.ending, group
    path: list[Iterator[_Node]] = [iter([root])]  # a stack, since a game may be too long for recursion
    while path:
        for moves, board, ending, unbroken in path[-1]:
            if not ending and len(moves) < last:
                path.append(children(moves, board, unbroken))
                break
            yield moves, board, ending, len(group) // len(unbroken)
        else:
            path.pop()
