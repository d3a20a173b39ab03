"""The symmetries of a graph, the images of a board, and what to do when the rules break one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import xor

from symcount._errors import InvalidGameError
from symcount._graph.board import Board, Layout, drawing
from symcount._graph.model import Model
from symcount._graph.rules import UNFINISHED, Answer, ask_twice, inconstant
from symcount._rules.grid import Grid
from symcount._rules.symmetry import Group, Permutation

_IMAGES_REMEMBERED = 1 << 17


class Symmetries:
    """A whole group of permutations of the cells, with the identity first.

    A symmetry only moves bits. So the image of `a ^ b` is the XOR of the images of a and b, and the images
    of the board after a move come from those of the board before it and of the few bits that changed.
    """

    def __init__(self, layout: Layout, permutations: Sequence[Permutation]) -> None:
        self.layout = layout
        self.permutations = permutations
        bits = layout.turn.shift + layout.turn.mask.bit_length()
        powers = [1 << bit for bit in range(bits)]
        self.images_of_bit = [[power] * len(permutations) for power in powers]
        for cell in range(layout.cells):
            shift, mask, _, _ = layout.fields[cell]
            for bit in range(mask.bit_length()):
                self.images_of_bit[shift + bit] = [
                    powers[layout.fields[g[cell]][0] + bit] for g in permutations
                ]
        self._images_of_change = lru_cache(_IMAGES_REMEMBERED // len(permutations))(self.images)

    def __len__(self) -> int:
        return len(self.permutations)

    def images(self, code: int) -> list[int]:
        images = [0] * len(self)
        while code:
            bit = code.bit_length() - 1
            images = list(map(xor, images, self.images_of_bit[bit]))
            code ^= 1 << bit
        return images

    def images_after(self, images: Sequence[int], child: int) -> list[int]:
        """The images of a board that is a move away from the one that has these."""
        return list(map(xor, images, self._images_of_change(images[0] ^ child)))


class BrokenSymmetryError(Exception):
    """The rules do not treat all the images of this board alike."""

    def __init__(self, code: int) -> None:
        self.code = code


def candidates(model: Model) -> Symmetries:
    """Of the user's group, or else of the rotations and reflections, the elements that fix the start."""
    layout = model._layout
    generators = model.symmetries
    if generators is None:
        generators = tuple(Grid(layout.shape, k=None, wrap=False, gravity=False, diagonals=True).generators())
    marks = model.start.replace("/", "")
    fixing = Group(layout.cells, generators).carrying(marks, marks)
    holes_in_place = {
        tuple(cell if cell in layout.holes else g[cell] for cell in range(layout.cells)) for g in fixing
    }
    return Symmetries(layout, sorted(holes_in_place))


def survivors(model: Model, symmetries: Symmetries, code: int) -> Symmetries:
    """The subgroup that the rules respect on every image of this board.

    A symmetry that the user gave must hold.
    """
    images = symmetries.images(code)
    answers = {image: ask_twice(model, image) for image in images}
    broken = set()
    for image, answer in answers.items():
        others = symmetries.images(image)
        for index, expected in enumerate(_images_of_answer(symmetries, others, answer)):
            if not expected.agrees_with(answers[others[index]]):
                if model.symmetries is not None:
                    raise _broken_by_rules(model, symmetries, index, image, answers)
                broken.add(index)
    if not broken:
        raise inconstant(Board(model._layout, code))
    kept = [g for index, g in enumerate(symmetries.permutations) if index not in broken]
    return Symmetries(model._layout, kept)


def _images_of_answer(symmetries: Symmetries, images: Sequence[int], answer: Answer) -> Iterator[Answer]:
    children = [symmetries.images_after(images, child) for child in answer.children]
    return (Answer(answer.outcome, [child[index] for child in children]) for index in range(len(symmetries)))


def _broken_by_rules(
    model: Model, symmetries: Symmetries, index: int, code: int, answers: dict[int, Answer]
) -> InvalidGameError:
    def draw(code: int) -> str:
        return drawing(Board(model._layout, code))

    image = symmetries.images(code)[index]
    own, other = answers[code], answers[image]
    carried = {child: symmetries.images(child)[index] for child in own.children}
    lacking = [child for child in carried if own.children.count(child) > other.children.count(carried[child])]
    unmatched = [
        child
        for child in other.children
        if other.children.count(child) > sum(carried[mine] == child for mine in own.children)
    ]
    if lacking:
        difference = f"The first board has a move that its image lacks. It leads to:\n{draw(lacking[0])}"
    elif unmatched:
        difference = f"The image has a move that the first board lacks. It leads to:\n{draw(unmatched[0])}"
    else:
        difference = ""
    if own.outcome != other.outcome:
        outcomes = [None if answer.outcome == UNFINISHED else answer.outcome for answer in (own, other)]
        difference = (
            "The first board has the outcome {}, and its image has {}.\n".format(*outcomes) + difference
        )
    return InvalidGameError(
        f"the rules break the symmetry {list(symmetries.permutations[index])}. It carries this board:\n"
        f"{draw(code)}\nto this image:\n{draw(image)}\n{difference.rstrip()}\n"
        "Mend the rules or `symmetries`, or leave `symmetries` out and symcount will find them."
    )
