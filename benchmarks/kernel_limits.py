"""How close the inner kernels come to this machine's limits, on one thread. It looks inside symcount.

    python benchmarks/kernel_limits.py

Each kernel is timed within a real count. Its bytes are those that it must read and write, whichever cache
they are in. Its operations leave out the loads and stores, and are counted by the data that they work on:
one for every 256 bits. So an instruction on 512 bits is two operations, and a kernel's count is the same on
every processor. Their limit is measured on the widest vectors that this processor has.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import numba
import numpy as np
from columns_jobs import connect_four_tasks
from ring_jobs import qubic_tasks

from symcount import Engine, Game, count_games, count_values
from symcount._methods.columns import circuit, orders
from symcount._methods.columns import sweeps as columns
from symcount._methods.columns.halves import SIDE
from symcount._methods.columns.orders import _count_orders as count_orders
from symcount._methods.frontier import paths
from symcount._methods.layers import ranks
from symcount._methods.layers import values as layer_values
from symcount._methods.ring import polynomials, trace
from symcount._methods.ring.blocks import STATES
from symcount._runtime.kernels import borrowing, subroutine
from symcount._runtime.vectors import loader, nonzero_lanes, store

OPERATION_BITS = 256


def best_rate(work: float, call: Callable[[], object]) -> float:
    def seconds() -> float:
        began = time.perf_counter()
        call()
        return time.perf_counter() - began

    return work / min(seconds() for _ in range(7))


def vector_loop(lanes: int) -> Callable[[Any, int], None]:
    """A kernel that does nothing but 12 operations a round, on vectors of so many lanes."""
    load = loader(lanes)

    def loop(numbers: Any, rounds: int) -> None:
        a, b, c = load(numbers, 0), load(numbers, 1), load(numbers, 2)
        d, e, f = load(numbers, 3), load(numbers, 4), load(numbers, 5)
        g, h, i, j, k, m = a + 1, b + 1, c + 1, d + 1, e + 1, f + 1
        for _ in range(rounds):
            a, b, c, d, e, f = a + g, b + h, c + i, d + j, e + k, f + m
            g, h, i, j, k, m = g ^ a, h ^ b, i ^ c, j ^ d, k ^ e, m ^ f
        store(numbers, 0, g + h + i + j + k + m)

    return numba.njit(loop)  # type: ignore[no-any-return]


def operations_limit() -> float:
    """The best rate at any width, since a loop on vectors that are wider than the registers would spill."""
    numbers, rounds = np.arange(32, dtype=np.int32), 10**7
    return max(
        best_rate(12 * rounds * bits / OPERATION_BITS, partial(vector_loop(bits // 32), numbers, rounds))
        for bits in (128, 256, 512)
    )


def rate(module: Any, name: str, work: Callable[..., float], job: Callable[[], object]) -> float:
    """The job runs twice, so that the kernel is compiled and its memory is mapped."""
    original, calls = getattr(module, name), list[tuple[float, float]]()

    def timed(*given: Any, **named: Any) -> Any:
        began = time.perf_counter()
        result = original(*given, **named)
        calls.append((time.perf_counter() - began, work(*given, **named)))
        return result

    job()
    with patch.object(module, name, timed):
        job()
    seconds, done = map(sum, zip(*calls, strict=True))
    return done / seconds


def vector_bytes(out: Any, size: int, edges: Any, first_below: int, **_: Any) -> float:
    return size * out.itemsize * (len(edges) + np.count_nonzero(edges >= first_below))


def parent_bytes(digits: Any, _: Any, bands: Any, left: Any, right: Any, mover: int) -> float:
    """A digit is written for each state, and read for each move."""
    rows, entries = bands["lefts"], bands["rights"]
    lefts, rights = (
        moves.first[mover, first + count] - moves.first[mover, first]
        for moves, first, count in [(left, bands["left"], rows), (right, bands["right"], entries)]
    )
    return digits.itemsize * np.sum(rows * entries + lefts * entries + rights * rows)


def gate_operations(counts: Any, bands: Any, *rest: Any) -> float:
    """Of the circuit for Connect Four's games. Stages that were skipped are left out, and so is padding.

    To see which were skipped, it repeats the runs one at a time, and reads their guards.
    """
    stages, wires = rest[5].stages, rest[6]
    kind, products, terms = stages["kind"], stages["products"], stages["terms"]
    gates = circuit.GATES
    in_a_group = np.select(
        [kind == circuit.LINKS, kind == circuit.WINDOWS, kind == circuit.SQUARES],
        [
            9 * products - 6,  # three for a link, and the lowest row has only a level one
            2 * products * (terms - 1 + 2 * gates),
            gates + 15 + 5,  # its ends, their product, and an adder for its carry
        ],
        gates * (products * terms - 1),
    )
    operations = 0
    tiles = _tiles_of(bands)
    for first in range(0, len(tiles), circuit.TILES):
        run = tiles[first : first + circuit.TILES]
        count_orders(np.empty_like(counts), run, *rest)
        has_run = wires.reshape(-1, circuit.TILES)[stages["guard"] // circuit.TILES].any(axis=1)
        operations += (stages["groups"] * in_a_group) @ has_run * (run["owned_lefts"] @ run["owned_rights"])
    return operations / OPERATION_BITS


def _tiles_of(bands: Any) -> Any:
    """A band for each tile, in the order in which the circuit takes them."""
    found = []
    for band in bands:
        i, j = np.mgrid[: band["owned_lefts"] : SIDE, : band["owned_rights"] : SIDE].reshape(2, -1)
        by_strips = np.lexsort([i, j, i // orders.STRIP_ROWS])
        i, j = i[by_strips], j[by_strips]
        tiles = np.full(len(i), band)
        for side, first in ("left", i), ("right", j):
            tiles[side] += first
            tiles[f"owned_{side}s"] = np.minimum(band[f"owned_{side}s"] - first, SIDE)
        tiles["orders_step"] = SIDE
        found.append(tiles)
    return np.concatenate(found)


def ring_operations(matrices: Any, most: int, space: Any, _: Any) -> float:
    """A multiplication and an addition of two rows, for each product of monomials that the trace needs.

    That leaves out the kernel's products with the zeros that pad its runs, and those for a half of the ring
    whose other half is 0. It also leaves out the work of sorting monomials into lists and runs.
    """
    return 2 * polynomials.LANES * 32 / OPERATION_BITS * _ring_products(matrices, most, space)


@borrowing
def _ring_products(matrices: Any, most: int, space: Any) -> int:
    total = 0
    for first in range(STATES):
        for half in range(2):
            trace._multiply_two_blocks(matrices, half, first, most, space)
            for left in range(STATES):
                total += _products_in_a_block(space.one_block, 0, matrices, 3 * half + 1, left)
        for last in range(STATES):
            if not trace._multiply_halves(matrices, last, most, space):
                continue
            joining = _monomials(space.halves, 0) * _monomials(space.halves, 1)
            if joining > 0:
                total += joining + _products_in_a_block(space.two_blocks, 0, matrices, 2, last)
                total += _products_in_a_block(space.two_blocks, STATES, matrices, 5, last)
    return total


@subroutine
def _products_in_a_block(source: Any, at: int, matrices: Any, block: int, left: int) -> int:
    found = 0
    for term in range(matrices.terms_from[block, left], matrices.terms_from[block, left + 1]):
        entered = at + matrices.terms[block, term, 0]
        found += len(source.places[source.begins[entered] : source.begins[entered + 1]])
    return found


@subroutine
def _monomials(halves: Any, half: int) -> int:
    found = 0
    for i in range(halves.rows.shape[2] * halves.sizes[half, 1]):
        found += nonzero_lanes(polynomials.row_of(halves.rows[half], i)) != 0
    return found


def trace_rings() -> None:
    for task in qubic_tasks()[22::44]:
        task.call()


def sweep_piece() -> None:
    """A task of middle size, from the games of Connect Four."""
    _, tasks = connect_four_tasks("games")
    tasks[len(tasks) // 3].call()


def counting(question: Callable[..., Any], game: Game, method: str) -> Callable[[], object]:
    return lambda: question(game, engine=Engine(method, threads=1))


def main() -> None:
    source, target = np.ones((2, 1 << 25))
    limits = {
        "GB/s": best_rate(2 * source.nbytes, lambda: np.copyto(target, source)),
        "G operations/s": operations_limit(),
    }
    sweep = counting(count_games, Game.grid((7, 7), 5), "frontier")
    values = counting(count_values, Game.grid((4, 5), 4, blocked=[0]), "layers")
    print("| Kernel | Rate | Limit | Share |\n|---|--:|--:|--:|")
    for name, unit, timed in [
        ("`frontier`: adding vectors", "GB/s", (paths, "add_vectors", vector_bytes, sweep)),
        ("`layers`: ranking children", "GB/s", (ranks, "follow_links", lambda r, *_: 2 * r.nbytes, values)),
        (
            "`layers`: pulling values",
            "GB/s",
            (layer_values, "_pull_values", lambda *given: 7 * given[3].size, values),
        ),
        ("`columns`: adding parents", "GB/s", (columns, "add_parents", parent_bytes, sweep_piece)),
        (
            "`columns`: the circuit",
            "G operations/s",
            (orders, "_count_orders", gate_operations, sweep_piece),
        ),
        ("`ring`: the trace", "G operations/s", (trace, "_trace", ring_operations, trace_rings)),
    ]:
        found, limit = rate(*timed), limits[unit]
        print(f"| {name} | {found / 1e9:.1f} {unit} | {limit / 1e9:.1f} | {found / limit:.0%} |", flush=True)


if __name__ == "__main__":
    main()
