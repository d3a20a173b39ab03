"""Runs the stages of a circuit (see `circuit.py`) on wires that have their inputs set.

The speed of these kernels is bound by their loads. So the tape names two wires in each int64, the four gates
of a group stay in registers, and the commonest shapes are compiled apart, with their sizes as constants.
"""

from typing import Any

import numpy as np

from symcount._methods.columns.circuit import GATES, LINKS, NEVER, NONE, SLOPES, SQUARES, TILES, WINDOWS
from symcount._runtime.kernels import inlined, lowest_bit, subroutine
from symcount._runtime.tasks import Array
from symcount._runtime.vectors import is_zero, joined, loader, store

Four = tuple[Any, Any, Any, Any]  # a wire for each gate of a group

_TERM_WORDS = GATES // 2  # the int64s on the tape that name one term for each gate of a group
_NO_OFFSET: Any = np.int64(0)  # for a plain 0, Numba would compile the loads a second time

load_wire = loader(TILES)


@inlined
def set_wires(wires: Array, stages: Array, tape: Array) -> None:
    for stage in stages:
        guard = load_wire(wires, stage.guard)
        if is_zero(guard):
            for gate in range(GATES * stage.groups):
                store(wires, stage.output + TILES * gate, guard)
        elif stage.kind == LINKS:
            _set_links(wires, stage, tape)
        elif stage.kind == WINDOWS and stage.terms == 2:
            _set_windows(wires, stage, tape, 2)
        elif stage.kind == WINDOWS:
            _set_windows(wires, stage, tape, stage.terms)
        elif stage.terms == 3:
            _set_gates(wires, stage, tape, 3)
        else:
            _set_gates(wires, stage, tape, stage.terms)


@subroutine
def _set_gates(wires: Array, stage: Any, tape: Array, terms: int) -> None:
    at, output, products = stage.tape, stage.output, stage.products
    negated = -np.int64(stage.kind == NONE)
    for group in range(stage.groups):
        a = b = c = d = _zero(wires)
        for _ in range(products):
            e, f, g, h = _products(wires, tape, at, terms)
            a, b, c, d = a | e, b | f, c | g, d | h
            at += _TERM_WORDS * terms
        store(wires, output + TILES * GATES * group, joined((a, b, c, d)) ^ negated)


@subroutine
def _set_links(wires: Array, stage: Any, tape: Array) -> None:
    """`_Builder._links` draws the tape and the wires."""
    at, output, rows = stage.tape, stage.output, stage.products
    for _pair in range(stage.groups):
        x_below = o_below = next_x_below = next_o_below = _zero(wires)
        for _row in range(rows):
            x, o, next_x, next_o = _terms(wires, tape, at, _NO_OFFSET)
            store(wires, output + TILES, x_below & next_x | o_below & next_o)
            store(wires, output + 2 * TILES, x & next_x_below | o & next_o_below)
            store(wires, output, x & next_x | o & next_o)
            x_below, o_below, next_x_below, next_o_below = x, o, next_x, next_o
            at += _TERM_WORDS
            output += SLOPES * TILES


@subroutine
def _set_windows(wires: Array, stage: Any, tape: Array, shared_links: int) -> None:
    """`_Builder._without_diagonals` draws the tape."""
    at, output, lines, shared_words = stage.tape, stage.output, stage.products, shared_links // 2
    for group in range(stage.groups):
        a = b = c = d = zero = _zero(wires)
        for _slope in range(2):
            for line in range(lines):
                raised = SLOPES * TILES * line
                shared = zero ^ -1
                for word in range(shared_words):
                    one, other = _two_wires(wires, tape, at + word, raised)
                    shared = shared & one & other
                e, f, g, h = _terms(wires, tape, at + shared_words, raised)
                a, b, c, d = a | e & shared, b | f & shared, c | g & shared, d | h & shared
            at += shared_words + _TERM_WORDS
        guards = joined(_terms(wires, tape, at, _NO_OFFSET))
        store(wires, output + TILES * GATES * group, guards & (joined((a, b, c, d)) ^ -1))
        at += _TERM_WORDS


@inlined
def count_gates(out: Array, bits: int, wires: Array, stages: Array, first_case: int, tape: Array) -> None:
    """Counts the gates that are set in a tally's stages, with carry-save adders (Harley and Seal).

    out:   the count's `bits`, the lowest first | the carries that are still to be added
    """
    carries = out[TILES * bits :]
    # A bit for each product that can be set in this run. With a plain 0, Numba would compile all else twice.
    cases: Any = np.int64(0)
    for product in range(stages[0].products):
        cases |= (not is_zero(load_wire(wires, first_case + TILES * product))) << product
    if stages[0].kind == SQUARES and stages[0].terms == 0:
        waiting = _add_groups(out, carries, wires, stages, tape, cases, True, 0)
    else:
        waiting = _add_groups(
            out, carries, wires, stages, tape, cases, stages[0].kind == SQUARES, stages[0].terms
        )
    _add_carries(out, bits, carries, waiting)


@subroutine
def _add_groups(
    out: Array,
    carries: Array,
    wires: Array,
    stages: Array,
    tape: Array,
    cases: int,
    are_squares: bool,
    terms: int,
) -> int:
    """Writes the count's two lowest bits, and a carry of 4 for each group. Returns the number of carries."""
    products = stages[0].products
    product_words = 2 * _TERM_WORDS + terms // 2 if are_squares else _TERM_WORDS * terms
    between: Any = np.int64(terms)  # never a literal, so that `_ends` is compiled once
    ones = twos = zero = _zero(wires)
    waiting = 0
    for stage in stages:
        if is_zero(load_wire(wires, stage.guard)):
            continue
        at, end = stage.tape, waiting + stage.groups
        if are_squares and products == 1:
            for carry in range(waiting, end):
                ones, twos, four = _add_square(ones, twos, _ends(wires, tape, at, between))
                store(carries, TILES * carry, four)
                at += product_words
        else:
            for carry in range(waiting, end):
                a = b = c = d = zero
                untried = cases
                while untried:
                    case_at = at + product_words * lowest_bit(untried)
                    untried &= untried - 1
                    if are_squares:  # each of two left ends with each of two right ends
                        e, f, g, h = _ends(wires, tape, case_at, between)
                        e, f, g, h = e & g, e & h, f & g, f & h
                    else:
                        e, f, g, h = _products(wires, tape, case_at, terms)
                    a, b, c, d = a | e, b | f, c | g, d | h
                ones, twos, four = _add_four(ones, twos, (a, b, c, d))
                store(carries, TILES * carry, four)
                at += product_words * products
        waiting = end
    store(out, 0, joined((ones, twos)))
    return waiting


@subroutine
def _ends(wires: Array, tape: Array, at: int, between: int) -> Four:
    """A square's two left ends and two right ends. The left ones take in the windows `between` them."""
    a, b, c, d = _products(wires, tape, at, 2)
    while between:
        between -= 2
        one, other = _two_wires(wires, tape, at + 2 * _TERM_WORDS + between // 2, _NO_OFFSET)
        a, b = a & (one & other), b & (one & other)
    return a, b, c, d


@subroutine
def _add_carries(out: Array, bits: int, carries: Array, waiting: int) -> None:
    """Each pass finds two more bits of the count, and leaves a quarter as many carries for the next."""
    for bit in range(2, bits, 2):
        ones = twos = zero = _zero(out)
        store(carries, TILES * waiting, joined((zero, zero, zero, zero)))  # to fill the last group
        waiting = (waiting + GATES - 1) // GATES
        for group in range(waiting):
            at = GATES * TILES * group
            a, b = load_wire(carries, at), load_wire(carries, at + TILES)
            c, d = load_wire(carries, at + 2 * TILES), load_wire(carries, at + 3 * TILES)
            ones, twos, carry = _add_four(ones, twos, (a, b, c, d))
            store(carries, TILES * group, carry)
        store(out, TILES * bit, joined((ones, twos)))


@subroutine
def _add_four(ones: Any, twos: Any, gates: Four) -> tuple[Any, Any, Any]:
    """Adds four bits to a count of two bits. Returns the new count, and its carry of 4."""
    a, b, c, d = gates
    ones, two = _full_adder(a, b, ones)
    ones, other_two = _full_adder(c, d, ones)
    twos, four = _full_adder(two, other_two, twos)
    return ones, twos, four


@subroutine
def _add_square(ones: Any, twos: Any, ends: Four) -> tuple[Any, Any, Any]:
    """As `_add_four`, but it adds (the left ends that pass) x (the right ends that pass). That is 0, 1, 2
    or 4, so a bit of it never meets a carry, and no full adder is needed."""
    a, b, c, d = ends
    one_left, two_lefts, one_right, two_rights = a ^ b, a & b, c ^ d, c & d
    one = one_left & one_right
    two = one_left & two_rights | two_lefts & one_right | one & ones
    four = two_lefts & two_rights | two & twos
    return ones ^ one, twos ^ two, four


@subroutine
def _full_adder(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """The sum of three bits, and its carry."""
    return a ^ b ^ c, (a & b) | ((a ^ b) & c)


@inlined
def _products(wires: Array, tape: Array, at: int, terms: int) -> Four:
    """One product of each gate in a group."""
    a, b, c, d = _terms(wires, tape, at, _NO_OFFSET)
    for term in range(1, terms):
        e, f, g, h = _terms(wires, tape, at + _TERM_WORDS * term, _NO_OFFSET)
        a, b, c, d = a & e, b & f, c & g, d & h
    return a, b, c, d


@subroutine
def _terms(wires: Array, tape: Array, at: int, offset: int) -> Four:
    return _two_wires(wires, tape, at, offset) + _two_wires(wires, tape, at + 1, offset)


@subroutine
def _two_wires(wires: Array, tape: Array, at: int, offset: int) -> tuple[Any, Any]:
    """The wires that one int64 of the tape names, or those at an offset from them."""
    both = tape[np.uint64(at)]
    return load_wire(wires, (both & 0xFFFFFFFF) + offset), load_wire(wires, (both >> 32) + offset)


@subroutine
def _zero(wires: Array) -> Any:
    return load_wire(wires, NEVER) & 0
