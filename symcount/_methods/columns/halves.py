"""Lists the states of one half of a piece's columns, and the moves between them.

A state of the piece is any state of its left half with any of its right, so two short lists stand for one
very long one. Within a half, the states with the same numbers of X's and of O's make a *grade*. In a half of
two columns, for example, (XO, empty), (OX, empty) and (X, O) are the grade with one mark of each player's. A
grade begins at a multiple of 8, and the states that the piece owns come first:

    | owned ... | others ... | padding | owned ... | others ... | padding | ...

A *parent* of a state is the state less one top mark. A column's *slot* is its place among a circuit's inputs.
"""

from typing import NamedTuple

import numpy as np

from symcount._methods.columns.words import PLAYERS, Stems, WordBoard, added, owns
from symcount._runtime.kernels import borrowing
from symcount._runtime.tasks import Array

SIDE = 8  # of a *tile*, which is 8 left states by 8 right states, with a bit for each in one int64


class Grades(NamedTuple):
    marks: Array  # [player, grade]
    first: Array  # [grade]: its first state
    size: Array
    owned: Array  # how many of its states the piece owns
    before: Array  # [player, grade]: the grade with one less of that player's marks


class Moves(NamedTuple):
    """The moves into each state. A parent and a child are numbered within their grades."""

    first: Array  # [player, state]: the state's moves run from here to the next state's `first`
    parent: Array
    child: Array
    column: Array  # the slot of the child's word that gains the mark, as a bit


class Half(NamedTuple):
    grades: Grades
    moves: Moves
    slots: Array  # [column]
    spellings: list[str]  # every word that occurs
    words: Array  # [column, state]: places in `spellings`
    repeats: Array  # [state]: the permutations of its columns that only exchange equal words
    open_columns: Array  # [state]
    threats: Array  # [player, state]: the columns in which that player can complete a vertical line
    cells: Array  # [state // 8, (column, row, player)]: a bit for each of the 8 states


class _Words(NamedTuple):
    """The words that go with each of a half's stems, one stem after another."""

    spellings: list[str]
    cells: Array  # [word, (row, player)]
    marks: Array  # [player, word]
    threats: Array  # [player, word]
    owned: Array  # [word]
    top: Array  # [word]: whose its top mark is, or -1 if play has added none
    lowered: Array  # [word]: the word less its top mark


def half_of(board: WordBoard, stems: Stems, slots: Array) -> Half:
    known, begins = _words_of(board, stems)
    heights = known.marks.sum(axis=0)

    # List the states, and lay them out by grades.
    listed, trie = _multisets(begins, heights, board.depth)
    owned = np.logical_and.reduce(known.owned[listed])
    grades, places, ranks = _graded(_total(known.marks, listed), owned, board.depth)
    states = grades.first[-1] + whole_tiles(grades.size[-1])
    words = np.zeros((len(stems), states), np.int32)
    words[:, places] = listed
    ranks_by_place = np.zeros(states, np.uint32)
    ranks_by_place[places] = ranks

    move_count = np.count_nonzero((heights > 0)[words])
    moves = Moves(np.empty((2, states + 1), np.uint32), *np.empty((3, move_count), np.uint32))
    scratch = np.empty(len(stems), np.int64)
    _list_moves(moves, words, known.top, known.lowered, trie, ranks, ranks_by_place, slots, scratch)

    cells = np.zeros((states // SIDE, len(stems) * 2 * board.rows), np.uint8)
    _slice_cells(cells, words, known.cells)
    has_room = np.array([len(word) < board.height for word in known.spellings], bool)
    return Half(
        grades=grades,
        moves=moves,
        slots=slots,
        spellings=known.spellings,
        words=words,
        repeats=_repeats(words),
        open_columns=has_room[words].sum(axis=0, dtype=np.int32),
        threats=_total(known.threats, words),
        cells=cells,
    )


def _repeats(words: Array) -> Array:
    """The product of the factorials of the runs of equal words. Only a circuit uses it, and that has at most
    10 columns, so a float holds it exactly."""
    repeats, run = np.ones((2, words.shape[1]), np.float32)
    for is_same in words[1:] == words[:-1]:
        run = run * is_same + 1
        repeats *= run
    return np.asarray(repeats)


def whole_tiles(states: Array) -> Array:
    return np.asarray(states + -states % SIDE)


def _words_of(board: WordBoard, stems: Stems) -> tuple[_Words, list[int]]:
    """The words, and the place among them where each column's begin."""
    listed = [(stem, word) for stem in dict.fromkeys(stems) for word in board.words(stem)]
    place = {entry: place for place, entry in enumerate(listed)}
    spellings = [word for _, word in listed]
    rows = board.rows
    text = np.frombuffer("".join(word.ljust(rows) for word in spellings).encode(), np.uint8)
    cells = text.reshape(len(listed), rows, 1) == list(PLAYERS.encode())
    words = _Words(
        spellings,
        cells.reshape(len(listed), 2 * rows).view(np.uint8),
        marks=cells.sum(axis=1).T,
        threats=np.array([[board.threatens(word, mark) for word in spellings] for mark in PLAYERS], np.int64),
        owned=np.array([owns(stem, word) for stem, word in listed], bool),
        top=np.array([PLAYERS.index(word[-1]) if added(word) else -1 for word in spellings], np.int64),
        lowered=np.array([place.get((stem, word[:-1]), 0) for stem, word in listed], np.int64),
    )
    return words, [place[stem, stem.removesuffix(added(stem))] for stem in stems]


def _total(by_player: Array, words: Array) -> Array:
    """[player, state], from [player, word]."""
    return np.array([by_word[words].sum(axis=0) for by_word in by_player])


def _multisets(begins: list[int], heights: Array, depth: int) -> tuple[Array, Array]:
    """Lists the states of at most `depth` marks. Returns words[column, state], and a trie that ranks them.

    Columns with the same stem have their words in rising order, so each multiset comes once. The trie has a
    node for each way to fill the first few columns, and a word leads from a node to `trie[node] + word`. The
    last column's word leads to the state's number. With two columns that is

        trie[trie[0] + first word] + second word
    """
    ends = np.append(np.flatnonzero(heights == 0)[1:], len(heights))  # of each stem's words
    words = np.empty((0, 1), np.int32)
    marks = np.zeros(1, int)
    levels = [np.empty(0, int)]
    nodes = 0
    for column, begin in enumerate(begins):
        # Each partial state goes on with a range of words, which are sorted by height.
        least_word = words[-1] if begin in begins[:column] else np.full(len(marks), begin)
        short_enough = np.searchsorted(heights[begin : ends[ends > begin][0]], depth - marks, "right")
        children = np.maximum(begin + short_enough - least_word, 0)
        offsets = np.cumsum(children) - children - least_word
        nodes += len(marks)
        levels.append(offsets + (nodes if column + 1 < len(begins) else 0))
        word = np.arange(children.sum()) - offsets.repeat(children)
        words = np.vstack([words.repeat(children, axis=1), word], dtype=np.int32)
        marks = marks.repeat(children) + heights[word]
    return words, np.concatenate(levels)


def _graded(marks: Array, owned: Array, depth: int) -> tuple[Grades, Array, Array]:
    """Returns the grades, each state's place in the half, and its rank in its grade."""
    stride = depth + 1
    keys = (marks[0] * stride + marks[1]).astype(np.uint16)
    order = np.argsort(keys * np.uint16(2) + ~owned, kind="stable")
    size_by_key = np.bincount(keys)
    grade_keys = np.flatnonzero(size_by_key)
    size = size_by_key[grade_keys]
    room = whole_tiles(size)
    first = np.cumsum(room) - room

    ranks_in_order = np.arange(len(keys)) - (np.cumsum(size) - size).repeat(size)
    ranks = np.empty(len(keys), np.uint32)
    ranks[order] = ranks_in_order
    places = np.empty(len(keys), int)
    places[order] = ranks_in_order + first.repeat(size)
    grades = Grades(
        marks=np.array(np.divmod(grade_keys, stride)),
        first=first,
        size=size,
        owned=np.bincount(keys[owned], minlength=len(size_by_key))[grade_keys],
        before=np.searchsorted(grade_keys, grade_keys - [[stride], [1]]),
    )
    return grades, places, ranks


@borrowing
def _list_moves(
    moves: Moves,
    words: Array,
    tops: Array,
    lowered: Array,
    trie: Array,
    ranks: Array,
    ranks_by_place: Array,
    slots: Array,
    parent: Array,
) -> None:
    """Fills `moves`. `ranks` go by the trie's numbers. `parent` is working space for one state's words."""
    columns, states = words.shape
    move = 0
    for player in range(2):
        for state in range(states):
            moves.first[player, state] = move
            for column in range(columns):
                if tops[words[column, state]] != player:
                    continue
                # Lower this column's word, move it back into sorted order, and look the result up.
                for other in range(columns):
                    parent[other] = words[other, state]
                word, place = lowered[parent[column]], column
                while place and parent[place - 1] > word:
                    parent[place] = parent[place - 1]
                    place -= 1
                parent[place] = word
                node = 0
                for other in range(columns):
                    node = trie[node] + parent[other]
                moves.parent[move], moves.child[move] = ranks[node], ranks_by_place[state]
                moves.column[move] = 1 << slots[column]
                move += 1
        moves.first[player, states] = move


@borrowing
def _slice_cells(bits: Array, words: Array, cells: Array) -> None:
    """Fills `Half.cells`, from the cells of each word."""
    for state in range(words.shape[1]):
        for column in range(len(words)):
            word = words[column, state]
            for cell in range(cells.shape[1]):
                bits[state // SIDE, column * cells.shape[1] + cell] |= cells[word, cell] << state % SIDE
