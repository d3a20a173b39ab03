"""One step of the search, in machine code. It gives what `expand` in the folder above gives."""

from __future__ import annotations

import numpy as np

from symcount._graph.board import WORD_BITS
from symcount._graph.compiled.kernels import kernels_for
from symcount._graph.compiled.rules import Answers, CompiledRules
from symcount._graph.compiled.words import TILE
from symcount._graph.expansion import Expansion, codes_of, words_of
from symcount._graph.symmetries import BrokenSymmetryError, Symmetries
from symcount._runtime.tasks import Array


class CompiledExpander:
    """Any number of threads may call `expand` at once."""

    def __init__(self, rules: CompiledRules, symmetries: Symmetries) -> None:
        self._rules = rules
        self._order = len(symmetries)
        self._words = symmetries.layout.words
        self._kernels = kernels_for(self._words)
        self._tiles = -(-self._order // TILE)
        padding = self._tiles * TILE - self._order  # filled with the identity
        self._images_of_bit = np.zeros((self._words * WORD_BITS, self._tiles, TILE * self._words), np.int64)
        for bit, images in enumerate(symmetries.images_of_bit):
            self._images_of_bit[bit] = words_of(images + images[:1] * padding, self._words).reshape(
                self._tiles, -1
            )

    def expand(self, boards: Array, checked: int, moves_expected: int) -> Expansion:
        """The rules are run on every image of the first `checked` boards, to check the symmetries."""
        answers = self._rules.ask(boards, moves_expected)
        multiplicities = np.ones(len(boards), np.uint16)
        if self._order == 1:
            return Expansion(answers.outcomes, multiplicities, answers.offsets, answers.children)
        images = self._room_for_images(len(boards))
        # `find_images` works from the images of a nearby board. For these boards, that is the code 0.
        images_of_zero = np.zeros_like(images[:1])
        self._kernels.find_images(
            self._images_of_bit,
            images_of_zero,
            np.array([0, len(boards)]),
            boards,
            np.empty_like(boards),
            images,
        )
        self._kernels.count_images(images, self._order, multiplicities)

        least = np.empty_like(answers.children)
        images_of_children = self._room_for_images(answers.offsets[checked])
        no_room = images_of_zero[:0]  # after a board that is not checked, only the least image is kept
        for rows, kept in ((slice(checked), images_of_children), (slice(checked, None), no_room)):
            self._kernels.find_images(
                self._images_of_bit,
                images[rows],
                answers.offsets[rows.start :],
                answers.children,
                least,
                kept,
            )
        if checked:
            self._check_images(boards[:checked], images[:checked], answers, images_of_children)
        return Expansion(answers.outcomes, multiplicities, answers.offsets, least)

    def _check_images(
        self, boards: Array, images: Array, answers: Answers, images_of_children: Array
    ) -> None:
        # One symmetry at a time keeps like boards together, so that the processor predicts the branches.
        by_symmetry = images.reshape(len(boards), -1, self._words)[:, 1 : self._order].swapaxes(0, 1)
        others = np.ascontiguousarray(by_symmetry).reshape(-1, self._words)
        found = self._rules.ask(others, len(images_of_children) * (self._order - 1))
        most_moves = int(np.diff(answers.offsets).max())
        sparse_table = np.zeros(64 << min(most_moves.bit_length(), 12), np.int64)
        row = self._kernels.first_asymmetric(
            answers.outcomes[: len(boards)],
            answers.offsets,
            images_of_children,
            *found,
            self._order,
            sparse_table,
        )
        if row >= 0:
            raise BrokenSymmetryError(codes_of(boards)[row])

    def _room_for_images(self, boards: int) -> Array:
        return np.empty((boards, self._tiles, TILE * self._words), np.int64)
