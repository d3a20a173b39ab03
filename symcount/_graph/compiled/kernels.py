"""The loops of the search that do not depend on the rules. They are cached on disk, by size of board.

A board is a row of `words` 64-bit words. That number is a constant of the machine code, so a board of one
word stays in a register. No kernel makes an array: the caller passes those that it fills.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from symcount._graph.board import WORD_BITS
from symcount._graph.compiled.words import (
    TILE,
    are_equal,
    hash_of,
    keep_least,
    load_tile,
    store_tile,
    words_on_stack,
    xor_tile,
)
from symcount._runtime.kernels import borrowing, lowest_bit, prefetch
from symcount._runtime.tasks import Array

_NUMBER_BITS = 32
_NUMBER_MASK = (1 << _NUMBER_BITS) - 1
_BLOCK = 128  # the boards whose slots are fetched from memory together


class Kernels(NamedTuple):
    find_images: Callable[..., None]
    count_images: Callable[..., None]
    first_asymmetric: Callable[..., int]
    number_boards: Callable[..., int]


@cache
def kernels_for(words: int) -> Kernels:
    tile_words = TILE * words

    @borrowing
    def find_images(
        images_of_bit: Array, parents: Array, offsets: Array, boards: Array, least: Array, images: Array
    ) -> None:
        """The least image of each board, and all its images if `images` has rows for them.

        The boards from `offsets[i]` on are near parent i, so only the bits in which they differ are looked
        up. A row of `images_of_bit`, `parents` or `images` is [tile, image in the tile * words + word].
        """
        tiles = parents.shape[1]
        tile = words_on_stack(tile_words)
        best = words_on_stack(words)
        for parent in range(len(parents)):
            for board in range(offsets[parent], offsets[parent + 1]):
                for word in range(words):
                    best[word] = boards[board, word]
                for part in range(tiles):
                    load_tile(tile, parents, parent * tiles + part, words)
                    for word in range(words):
                        changed = boards[board, word] ^ parents[parent, 0, word]
                        while changed:
                            bit = word * WORD_BITS + lowest_bit(changed)
                            xor_tile(tile, images_of_bit, bit * tiles + part, words)
                            changed &= changed - 1
                    keep_least(tile, best, words)
                    if len(images):
                        store_tile(tile, images, board * tiles + part, words)
                for word in range(words):
                    least[board, word] = best[word]

    @borrowing
    def count_images(images: Array, order: int, multiplicities: Array) -> None:
        """How many of each board's images differ: the group's order over the number that fix the board."""
        stride = images.shape[1] * TILE
        for board in range(len(images)):
            fixing = 0
            for index in range(order):
                fixing += are_equal(images, board * stride, images, board * stride + index, words)
            multiplicities[board] = order if fixing == 1 else order // fixing

    @borrowing
    def first_asymmetric(
        outcomes: Array,
        offsets: Array,
        images: Array,
        found_outcomes: Array,
        found_offsets: Array,
        found: Array,
        order: int,
        table: Array,
    ) -> int:
        """The first board of which some image has other moves or another outcome, or else -1.

        `images` are those of the boards after each move. `found` is what the rules gave for image 1 of each
        board, then for image 2 of each, and so on. The moves may come in any order, so they are matched in a
        hash table. A slot holds `base` plus the number of a move, and a higher `base` empties the table.
        """
        stride = images.shape[1] * TILE
        mask = len(table) - 1
        base = 1
        for board in range(len(outcomes)):
            first = offsets[board]
            moves = offsets[board + 1] - first
            for index in range(1, order):
                row = (index - 1) * len(outcomes) + board
                first_found = found_offsets[row]
                if found_outcomes[row] != outcomes[board] or found_offsets[row + 1] - first_found != moves:
                    return board
                for move in range(moves):
                    slot = hash_of(found, first_found + move, words) & mask
                    while table[slot] >= base:
                        slot = (slot + 1) & mask
                    table[slot] = base + move
                for move in range(moves):
                    image = (first + move) * stride + index
                    slot = hash_of(images, image, words) & mask
                    while True:
                        other = table[slot] - base
                        if other < 0:
                            return board
                        if other < moves and are_equal(images, image, found, first_found + other, words):
                            break
                        slot = (slot + 1) & mask
                    table[slot] = base + moves  # it has its partner, and can have no second
                base += moves + 1
        return -1

    @borrowing
    def number_boards(
        boards: Array, table: Array, shift: int, known: Array, count: int, numbers: Array
    ) -> int:
        """Finds each board among the `count` that are known, or adds it, and gives the new count.

        The table is open addressing with linear probing. A slot is 0, or [ tag | number + 1 ], where the tag
        is the board's hash and `tag >> shift` is its first slot. A board is fetched only if the tags agree.
        """
        mask = len(table) - 1
        tags = words_on_stack(_BLOCK)
        for first in range(0, len(boards), _BLOCK):
            end = min(first + _BLOCK, len(boards))
            # A look-up waits for memory twice. Each pass asks ahead for what the next will read.
            for row in range(first, end):
                tags[row - first] = hash_of(boards, row, words)
                prefetch(table, tags[row - first] >> shift)
            for row in range(first, end):
                tag = tags[row - first]
                slot = tag >> shift
                while (table[slot] != 0) & (table[slot] >> _NUMBER_BITS != tag):
                    slot = (slot + 1) & mask
                numbers[row] = (table[slot] & _NUMBER_MASK) - 1
                prefetch(known, numbers[row] * words)
            for row in range(first, end):
                if numbers[row] >= 0 and are_equal(known, numbers[row], boards, row, words):
                    continue
                tag = tags[row - first]
                slot = tag >> shift
                while table[slot]:
                    number = (table[slot] & _NUMBER_MASK) - 1
                    if table[slot] >> _NUMBER_BITS == tag and are_equal(known, number, boards, row, words):
                        break
                    slot = (slot + 1) & mask
                else:
                    number = count
                    count += 1
                    table[slot] = tag << _NUMBER_BITS | count
                    for word in range(words):
                        known[number, word] = boards[row, word]
                numbers[row] = number
        return count

    return Kernels(find_images, count_images, first_asymmetric, number_boards)


@borrowing
def move_entries(old: Array, table: Array, shift: int) -> None:
    """Fills a larger table. The tags say where each entry goes, so no board is read."""
    for entry in old:
        if entry:
            slot = entry >> _NUMBER_BITS >> shift
            while table[slot]:
                slot = (slot + 1) & (len(table) - 1)
            table[slot] = entry
