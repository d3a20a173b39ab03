"""Lists a piece's states, and says where each lies in the table of its ply.

Each half of the columns has a list of its states, and of the moves between them. States with as many X's and
as many O's make a *grade*. A grade begins at a multiple of 8, and the states that the piece owns come first:

    | owned ... | others ... | padding | owned ... | others ... | padding | ...

A left grade and a right grade whose marks add up to those of a ply make a *block*: a matrix, with a row
for each left state. A ply's table is its blocks, end to end. A move in the left half adds a row of one
earlier block, and a move in the right half picks from the same row of another. Work goes in *bands* of
rows, few enough at a time to stay in the processor's cache.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from symcount._methods.columns.words import PLAYERS, Stems, WordBoard, added, owns
from symcount._runtime.kernels import borrowing
from symcount._runtime.tasks import Array

SIDE = 8  # of a tile: 8 left states by 8 right states, in one word of 64 bits

BATCH_STATES = 1 << 16

BAND = np.dtype(
    [
        ("left", int),  # the first row's state
        ("lefts", int),
        ("owned_lefts", int),
        ("right", int),  # the state of each row's first entry
        ("rights", int),
        ("owned_rights", int),
        ("at", int),  # in the ply's table
        ("left_parents", int),  # in the table before: the block that the left moves come from
        ("right_parents", int),  # and the row that the first row's right moves come from
        ("parent_rights", int),  # the length of that row
        ("orders_at", int),  # in the batch's counts of orders, which hold whole tiles of owned states
        ("orders_step", int),  # from one row of those to the next
    ]
)


class Grades(NamedTuple):
    marks: Array  # [player, grade]
    first: Array
    size: Array
    owned: Array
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
    slots: Array  # [column]: its place among a circuit's inputs
    spellings: list[str]
    words: Array  # [column, state]: places in `spellings`
    repeats: Array  # [state]: the orders of its words that change nothing
    open_columns: Array  # [state]
    threats: Array  # [player, state]: the columns in which that player can complete a vertical line
    cells: Array  # [state // 8, (column, row, player)]: a bit for each of the 8 states


class _Words(NamedTuple):
    """The words that go with each of a half's stems, one stem after another."""

    spellings: list[str]
    cells: Array  # [word, (row, player)]
    marks: Array  # [player, word]
    threats: Array  # [player, word]
    owned: Array
    top: Array  # the player, or -1 for the empty word
    lowered: Array  # the word less its top mark


def half_of(board: WordBoard, stems: Stems, slots: Array) -> Half:
    known, begins = _words_of(board, stems)
    heights = known.marks.sum(axis=0)
    listed, trie = _multisets(begins, heights, board.depth)
    owned = np.logical_and.reduce(known.owned[listed])
    grades, places, ranks = _graded(_total(known.marks, listed), owned, board.depth)
    states = grades.first[-1] + _whole_tiles(grades.size[-1])
    words, own_ranks = np.zeros((len(stems), states), np.int32), np.zeros(states, np.uint32)
    words[:, places], own_ranks[places] = listed, ranks

    count = np.count_nonzero((heights > 0)[words])
    moves = Moves(np.empty((2, states + 1), np.uint32), *np.empty((3, count), np.uint32))
    scratch = np.empty(len(stems), np.int64)
    _list_moves(moves, words, known.top, known.lowered, trie, ranks, own_ranks, slots, scratch)

    repeats, run = np.ones((2, states), np.float32)
    for same in words[1:] == words[:-1]:  # only a circuit uses these, and 10! is exact
        run = run * same + 1
        repeats *= run
    cells = np.zeros((states // SIDE, len(stems) * 2 * board.rows), np.uint8)
    _slice_cells(cells, words, known.cells)
    has_room = np.array([len(word) < board.height for word in known.spellings], bool)
    open_columns, threats = has_room[words].sum(axis=0, dtype=np.int32), _total(known.threats, words)
    return Half(grades, moves, slots, known.spellings, words, repeats, open_columns, threats, cells)


def _whole_tiles(states: Array) -> Array:
    return np.asarray(states + -states % SIDE)


def _words_of(board: WordBoard, stems: Stems) -> tuple[_Words, list[int]]:
    """The words, and the place among them where each column's begin."""
    listed = [(stem, word) for stem in dict.fromkeys(stems) for word in board.words(stem)]
    place = {entry: place for place, entry in enumerate(listed)}
    spellings, rows = [word for _, word in listed], board.rows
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
    """words[column, state], never falling from one column to the next, and a trie that ranks them.

    From node 0, a word leads to node `trie[node] + word`. After the last word, that is the state.
    """
    ends = np.append(np.flatnonzero(heights == 0)[1:], len(heights))
    words, marks, levels, nodes = np.empty((0, 1), np.int32), np.zeros(1, int), [np.empty(0, int)], 0
    for column, begin in enumerate(begins):
        least = words[-1] if begin in begins[:column] else np.full(len(marks), begin)
        fitting = np.searchsorted(heights[begin : ends[ends > begin][0]], depth - marks, "right")
        children = np.maximum(begin + fitting - least, 0)
        offsets = np.cumsum(children) - children - least
        nodes += len(marks)
        levels.append(offsets + (nodes if column + 1 < len(begins) else 0))
        word = np.arange(children.sum()) - offsets.repeat(children)
        words = np.vstack([words.repeat(children, axis=1), word], dtype=np.int32)
        marks = marks.repeat(children) + heights[word]
    return words, np.concatenate(levels)


def _graded(marks: Array, owned: Array, depth: int) -> tuple[Grades, Array, Array]:
    """The grades, each state's place in the half, and its rank in its grade."""
    stride = depth + 1
    keys = (marks[0] * stride + marks[1]).astype(np.uint16)
    order = np.argsort(keys * np.uint16(2) + ~owned, kind="stable")
    sizes = np.bincount(keys)
    present = np.flatnonzero(sizes)
    size, room = sizes[present], _whole_tiles(sizes[present])
    first = np.cumsum(room) - room
    places, ranks = np.empty(len(keys), int), np.empty(len(keys), np.uint32)
    ranks[order] = in_order = np.arange(len(keys)) - (np.cumsum(size) - size).repeat(size)
    places[order] = in_order + first.repeat(size)
    before = np.searchsorted(present, present - [[stride], [1]])
    own = np.bincount(keys[owned], minlength=len(sizes))[present]
    return Grades(np.array(np.divmod(present, stride)), first, size, own, before), places, ranks


@borrowing
def _list_moves(
    moves: Moves,
    words: Array,
    tops: Array,
    lowered: Array,
    trie: Array,
    ranks: Array,
    own_ranks: Array,
    slots: Array,
    parent: Array,
) -> None:
    """`ranks` go by the trie's numbers, and `own_ranks` by place. `parent` is scratch."""
    columns, states = words.shape
    move = 0
    for player in range(2):
        for state in range(states):
            moves.first[player, state] = move
            for column in range(columns):
                if tops[words[column, state]] != player:
                    continue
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
                moves.parent[move], moves.child[move] = ranks[node], own_ranks[state]
                moves.column[move] = 1 << slots[column]
                move += 1
        moves.first[player, states] = move


@borrowing
def _slice_cells(bits: Array, words: Array, cells: Array) -> None:
    for state in range(words.shape[1]):
        for column in range(len(words)):
            word = words[column, state]
            for cell in range(cells.shape[1]):
                bits[state // SIDE, column * cells.shape[1] + cell] |= cells[word, cell] << state % SIDE


class PlyBands:
    """The bands of every ply, in batches of about `BATCH_STATES` states."""

    def __init__(self, left: Grades, right: Grades, depth: int) -> None:
        xs, os = left.marks[:, :, None] + right.marks[:, None, :]
        a, b = np.nonzero((xs - os >= 0) & (xs - os <= 1) & (xs + os <= depth))
        order = np.argsort((xs + os)[a, b], kind="stable")
        a, b = a[order], b[order]
        ply = (xs + os)[a, b]
        at = np.zeros_like(xs)
        at[a, b] = _offsets(left.size[a] * right.size[b], ply)

        step = np.maximum(BATCH_STATES // right.size[b] // SIDE, 1) * SIDE
        block = np.arange(len(a)).repeat(-(-left.size[a] // step))
        a, b, ply, step = a[block], b[block], ply[block], step[block]
        row, mover = _offsets(step, block), (ply - 1) % 2
        bands = np.empty(len(block), BAND)
        bands["left"], bands["right"] = left.first[a] + row, right.first[b]
        bands["lefts"], bands["rights"] = np.minimum(left.size[a] - row, step), right.size[b]
        bands["owned_lefts"], bands["owned_rights"] = np.clip(left.owned[a] - row, 0, step), right.owned[b]
        bands["at"] = at[a, b] + row * right.size[b]
        bands["left_parents"] = at[left.before[mover, a], b]
        bands["parent_rights"] = right.size[right.before[mover, b]]
        bands["right_parents"] = at[a, right.before[mover, b]] + row * bands["parent_rights"]

        starts = np.flatnonzero(np.diff(bands["at"] // BATCH_STATES, prepend=-1) | np.diff(ply, prepend=-1))
        bands["orders_step"] = _whole_tiles(bands["owned_rights"])
        room = _whole_tiles(bands["owned_lefts"]) * bands["orders_step"]
        bands["orders_at"] = _offsets(room, np.searchsorted(starts, np.arange(len(bands)), "right"))
        self.orders_room = int((bands["orders_at"] + room).max())
        sizes = bands["lefts"] * bands["rights"]
        self.by_ply = np.bincount(ply, sizes, depth + 1).astype(int).tolist()  # far below 2⁵³
        self._bands, self._starts = bands, [*starts.tolist(), len(bands)]
        self._first_batch = np.searchsorted(ply[starts], np.arange(depth + 2)).tolist()

    def batches(self, ply: int) -> Iterator[Array]:
        starts = self._starts[self._first_batch[ply] : self._first_batch[ply + 1] + 1]
        return (self._bands[begin:end] for begin, end in pairwise(starts))


def _offsets(sizes: Array, groups: Array) -> Array:
    """Running sums that start again with each of the sorted `groups`."""
    before = np.cumsum(sizes) - sizes
    return np.asarray(before - before[np.searchsorted(groups, groups)])
