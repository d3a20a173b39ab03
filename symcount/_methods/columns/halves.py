"""Lists the states of one half of a piece's columns, and the moves between them.

A state of the piece is any state of its left half with any of its right, so two short lists stand for one
very long one. Within a half, the states with the same numbers of X's and of O's make a *grade*. In a half of
two columns, for example, (XO, empty), (OX, empty) and (X, O) are the grade with one mark of each player's. A
grade begins at a multiple of 8, and the states that the piece owns come first:

    | owned ... | others ... | padding | owned ... | others ... | padding | ...

Within those, the states are sorted by their lowest rows. Neighbours then have the same horizontal lines,
which lets a circuit skip more of its work. For positions they are first sorted by their top marks, since a
circuit also skips a slot that has a parent in no state of its run.

A *parent* of a state is the state less one top mark. A column's *slot* is its place among a circuit's inputs.
"""

from typing import NamedTuple

import numpy as np

from symcount._methods.columns.words import PLAYERS, Stems, WordBoard, added, first_owned
from symcount._runtime.kernels import borrowing, lowest_bit
from symcount._runtime.tasks import Array

SIDE = 8  # of a *tile*, which is 8 left states by 8 right states, with a bit for each in one int64

_ROW_BITS = 48  # of a key for sorting states. The bits above them hold the grade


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
    # [state]: the permutations of its columns that only exchange equal words. A count of orders is divided by
    # it, so it is infinite where the piece does not own the state.
    repeats: Array
    open_columns: Array  # [state]
    threats: Array  # [player, state]: the columns in which that player can complete a vertical line
    cells: Array  # [state // 8, (column, row, player)]: a bit for each of the 8 states


class _Words(NamedTuple):
    """The words that go with each of a half's stems, one stem after another."""

    spellings: list[str]
    cells: Array  # [word, (row, player)]
    marks: Array  # [player, word]
    extra_marks: Array  # [player, word]: those above its stem's first owned word
    threats: Array  # [player, word]
    owned: Array  # [word]
    top: Array  # [word]: whose its top mark is, or -1 if play has added none
    lowered: Array  # [word]: the word less its top mark


def half_of(board: WordBoard, stems: Stems, slots: Array, spare: tuple[int, int], *, by_tops: bool) -> Half:
    """A state with more extra marks than the piece has to `spare` leads to no owned state, so it is left out.
    Where `max_ply` stops play early, most states are such.

    With `by_tops`, the top marks sort the states as if they were a row below the lowest.
    """
    known, begins = _words_of(board, stems)

    # List the states, and lay them out by grades.
    listed, trie = _multisets(begins, known.extra_marks, spare)
    marks = known.marks.take(listed, axis=1).sum(axis=1, dtype=np.int16)
    owned = np.logical_and.reduce(known.owned.take(listed))
    rows = np.c_[known.top[:, None] == [0, 1], known.cells] if by_tops else known.cells
    grades, places, ranks = _graded(marks, owned, _lowest_rows(rows, listed))
    states = grades.first[-1] + whole_tiles(grades.size[-1])
    words = np.zeros((len(stems), states), np.int32)
    words[:, places] = listed
    is_owned = np.zeros(states, bool)
    is_owned[places] = owned
    ranks_by_place = np.zeros(states, np.uint32)
    ranks_by_place[places] = ranks

    move_count = np.count_nonzero((known.top >= 0).take(words)) + 2  # `add_parents` looks two moves ahead
    moves = Moves(np.empty((2, states + 1), np.uint32), *np.zeros((3, move_count), np.uint32))
    _list_moves(moves, words, known.top, known.lowered, trie, ranks, ranks_by_place, slots)

    has_room = np.array([len(word) < board.height for word in known.spellings], bool)
    return Half(
        grades=grades,
        moves=moves,
        slots=slots,
        spellings=known.spellings,
        words=words,
        repeats=np.where(is_owned, _repeats(words), np.float32(np.inf)),
        open_columns=has_room.take(words).sum(axis=0, dtype=np.int32),
        threats=known.threats.take(words, axis=1).sum(axis=1, dtype=np.uint8),
        cells=_sliced(known.cells, words),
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
    owned_from = {stem: len(first_owned(stem)) for stem in stems}
    least_heights = np.array([owned_from[stem] for stem, _ in listed], int)
    is_extra = np.arange(rows) >= least_heights[:, None]
    words = _Words(
        spellings,
        cells.reshape(len(listed), 2 * rows).view(np.uint8),
        marks=np.ascontiguousarray(cells.sum(axis=1).T, np.int16),
        extra_marks=np.ascontiguousarray((cells & is_extra[..., None]).sum(axis=1).T, np.int16),
        threats=np.array([[board.threatens(word, mark) for word in spellings] for mark in PLAYERS], np.uint8),
        owned=least_heights <= list(map(len, spellings)),
        top=np.array([PLAYERS.index(word[-1]) if added(word) else -1 for word in spellings], np.int64),
        lowered=np.array([place.get((stem, word[:-1]), 0) for stem, word in listed], np.int64),
    )
    return words, [place[stem, stem.removesuffix(added(stem))] for stem in stems]


def _multisets(begins: list[int], word_marks: Array, most: tuple[int, int]) -> tuple[Array, Array]:
    """Lists the states whose `word_marks` add up to no more than the `most` for each player. Returns their
    words[column, state], and a trie that finds their numbers.

    Columns with the same stem have their words in rising order, so each multiset comes once. The trie has a
    node for each way to fill the first few columns, from node 0 on. A word leads from a node to

        trie[trie[node] + word]

    and the last column's word leads to the state's number.
    """
    heights = word_marks.sum(axis=0)
    most_xs, most_os = most
    ends = np.array([*sorted(begins), len(heights)])  # of each stem's words
    words = np.empty((0, 1), np.int32)
    marks = np.zeros((2, 1), np.int16)
    levels = [np.empty(0, int)]
    size = 0  # of the trie so far
    for column, begin in enumerate(begins):
        # Each partial state tries a range of words, which are sorted by height.
        least_word = words[-1] if begin in begins[:column] else np.full(marks.shape[1], begin)
        of_this_stem = heights[begin : ends[ends > begin][0]]
        short_enough = np.searchsorted(of_this_stem, sum(most) - marks.sum(axis=0), "right")
        tries = np.maximum(begin + short_enough - least_word, 0)
        offsets = np.cumsum(tries) - tries - least_word
        partial = np.arange(len(tries)).repeat(tries)
        word = np.arange(len(partial)) - offsets[partial]
        marks = marks.take(partial, axis=1) + word_marks.take(word, axis=1)
        is_kept = (marks[0] <= most_xs) & (marks[1] <= most_os)
        kept = np.flatnonzero(is_kept)
        words = np.vstack([words.take(partial[kept], axis=1), word[kept]], dtype=np.int32)
        marks = marks.take(kept, axis=1)
        first_try = size + len(tries)
        size = first_try + len(word)
        first_node = size if column + 1 < len(begins) else 0
        levels += [first_try + offsets, first_node + np.cumsum(is_kept) - 1]
    return words, np.concatenate(levels)


def _lowest_rows(cells: Array, words: Array) -> Array:
    """For each state, a number of `_ROW_BITS` bits that spells its cells row by row, from the bottom."""
    columns = len(words)
    rows = min(cells.shape[1] // 2, _ROW_BITS // (2 * max(columns, 1)))
    row, player = np.divmod(np.arange(2 * rows), 2)
    spelled = cells[:, : 2 * rows] @ (1 << 2 * columns * (rows - 1 - row) + player)
    numbers = np.zeros(words.shape[1], np.int64)
    for in_a_column in words:
        numbers = numbers << 2 | spelled.take(in_a_column)
    return numbers


def _graded(marks: Array, owned: Array, lowest_rows: Array) -> tuple[Grades, Array, Array]:
    """Returns the grades, each state's place in the half, and its rank in its grade."""
    stride = int(marks[1].max()) + 1
    keys = marks[0].astype(np.int64) * stride + marks[1]
    order = np.argsort((2 * keys + ~owned) << _ROW_BITS | lowest_rows)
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


def _sliced(cells: Array, words: Array) -> Array:
    """`Half.cells`, from the cells[word, cell] of each word."""
    columns, states = words.shape
    bits = np.zeros((states // SIDE, columns, cells.shape[1]), np.uint8)
    for place in range(SIDE):
        bits |= (cells << place).take(words[:, place::SIDE].T, axis=0)
    return bits.reshape(len(bits), -1)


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
) -> None:
    """Fills `moves`. `ranks` go by the trie's numbers. It has few branches, since none could be predicted."""
    columns, states = words.shape
    move = 0
    for player in range(2):
        for state in range(states):
            moves.first[player, state] = move
            topped = 0  # a bit for each column with this player's mark on top
            for column in range(columns):
                topped |= (tops[words[column, state]] == player) << column
            while topped:
                column = lowest_bit(topped)
                topped &= topped - 1
                # Look the parent up. Its lowered word moves back to its sorted place, and those that it
                # passes move up by one.
                word = lowered[words[column, state]]
                node = last = 0
                for other in range(columns):
                    own = words[other, state]
                    node = trie[trie[node] + (own if other > column else max(last, min(word, own)))]
                    last = own
                moves.parent[move], moves.child[move] = ranks[node], ranks_by_place[state]
                moves.column[move] = 1 << slots[column]
                move += 1
        moves.first[player, states] = move
