"""Fills by listing their classes: start with O on every empty cell, and turn one more to X at each step."""

from collections import Counter
from math import comb
from operator import xor

from symcount._arithmetic.burnside import fixed_in_class
from symcount._contract.requests import SYMMETRY, Request
from symcount._contract.rows import FillRow
from symcount._errors import self_check
from symcount._methods.memo.canonical import canonicalize, mark_images, multiplicity
from symcount._rules.play import board_of, marks_of
from symcount._runtime.job import Job

_REPORT_EVERY = 1024


def fills(request: Request[list[FillRow]], job: Job) -> list[FillRow]:
    _, start, _, up_to = request
    cells, group = start.rules.cells, start.symmetries
    o_bits, x_bits = mark_images("O", group), mark_images("X", group)
    # For each cell: its O on the board itself, and what turning that to X does to each image.
    flips = [(o_bits[cell][0], list(map(xor, o_bits[cell], x_bits[cell]))) for cell in start.empty]

    all_o = board_of(start.marks.replace(".", "O"))
    classes = {all_o: [all_o] * len(group)}
    rows: list[FillRow] = []
    while classes:
        counts: Counter[tuple[bool, ...]] = Counter()  # by whether X has a line, and whether O has
        following = {}
        for done, (key, images) in enumerate(classes.items()):
            if done % _REPORT_EVERY == 0:
                job.report(f"fills with {len(rows)} more X's", done, len(classes))
            has_line = tuple(bool(start.play.completed(key, mark)) for mark in "XO")
            weight = 1 if up_to == SYMMETRY else multiplicity(images)
            if start.fixed_by:
                weight = fixed_in_class(start, marks_of(key, cells), weight)
            counts[has_line] += weight
            for o_bit, flip in flips:
                if images[0] & o_bit:
                    flipped = list(map(xor, images, flip))
                    following[canonicalize(flipped)] = flipped
        rows.append(
            FillRow(counts[True, False], counts[False, True], counts[True, True], counts[False, False])
        )
        classes = following
    if up_to is None and not start.fixed_by:
        self_check(
            all(sum(row) == comb(len(flips), xs) for xs, row in enumerate(rows)),
            "the multiplicities add up to all the fills",
        )
    return rows
