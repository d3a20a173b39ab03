"""How close the inner kernels come to this machine's limits, on one thread. It looks inside symcount.

    python benchmarks/kernel_limits.py

Each kernel is timed within a real count. Its bytes are those that it must read and write, whichever cache
they are in. Its operations leave out the loads and stores, and are counted by the data that they work on:
one for every 256 bits. So an instruction on 512 bits is two operations, and a kernel's count is the same on
every processor. Their limit is measured on the widest vectors that this processor has.
"""

import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any
from unittest.mock import patch

import numba
import numpy as np

from symcount import Engine, Game, count_games, count_values
from symcount._game import start_of
from symcount._methods.columns import circuit, orders
from symcount._methods.columns import sweeps as columns
from symcount._methods.frontier import pieces
from symcount._methods.layers import ranks
from symcount._methods.layers import values as layer_values
from symcount._methods.ring import trace
from symcount._methods.ring.blocks import ring_of
from symcount._runtime.vectors import loader, store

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

    def timed(*given: Any, **named: Any) -> None:
        began = time.perf_counter()
        original(*given, **named)
        calls.append((time.perf_counter() - began, work(*given, **named)))

    job()
    with patch.object(module, name, timed):
        job()
    seconds, done = map(sum, zip(*calls, strict=True))
    return done / seconds


def vector_bytes(out: Any, size: int, edges: Any, first_below: int, **_: Any) -> float:
    return size * out.itemsize * (len(edges) + np.count_nonzero(edges >= first_below))


def parent_bytes(_: Any, __: Any, bands: Any, left: Any, right: Any, *rest: Any) -> float:
    step, rows, entries = rest[3], bands["lefts"], bands["rights"]
    lefts, rights = (
        moves.first[step.mover, first + count] - moves.first[step.mover, first]
        for moves, first, count in [(left, bands["left"], rows), (right, bands["right"], entries)]
    )
    return 8 * step.digits * np.sum(rows * entries + lefts * entries + rights * rows)


def gate_operations(_: Any, bands: Any, *rest: Any) -> float:
    """Of a circuit with no stage of PAIRS. An adder takes five."""
    stages, tiles = rest[5].stages, np.ceil(bands["owned_lefts"] / 8) @ np.ceil(bands["owned_rights"] / 8)
    in_a_group = circuit.GATES * (stages["products"] * stages["terms"] - 1) + 35 * (
        stages["kind"] == circuit.ADD
    )
    return tiles / circuit.TILES * (stages["groups"] @ in_a_group)


def ring_operations(matrices: Any, spans: Any, *rest: Any) -> float:
    """A product of two rows is 3 multiplications and 3 additions, or twice that in 64 bits."""
    degrees, wanted, products = (spans[..., 2] - spans[..., 0] - spans[..., 1]).clip(-1), rest[3], 0
    for block in range(6):
        entered = matrices.terms[block, : matrices.terms_from[block, -1], 0]
        degree = degrees[:, block // 3, block % 3, entered]
        products += np.sum((degree + 1) * (degree + 2) // 2)
    leads = (spans[:, :, 3, :, 0] - spans[:, :, 3, :, 1]).sum(axis=1)
    for one, other, lead in zip(degrees[:, 0, 3].flat, degrees[:, 1, 3].flat, leads.flat, strict=True):
        pairs = _pairs_by_lead(one, other)
        products += 2 * sum(
            pairs.get(each - lead, 0) for each in range(wanted.least_lead, wanted.most_lead + 1)
        )
    return 6 * products


@cache
def _pairs_by_lead(one: int, other: int) -> dict[int, int]:
    terms = (
        [(degree - abs(lead)) // 2 + 1 for lead in range(-degree, degree + 1)] for degree in (one, other)
    )
    return dict(enumerate(np.convolve(*terms), -one - other))


def trace_rings() -> None:
    halves = np.random.default_rng(1).choice([0, 1, 2], (trace.ROW, 6, 8), p=[7 / 9, 1 / 9, 1 / 9])
    tracer = trace.Tracer(ring_of(start_of(Game.named("qubic"))), lone_lines=False)
    for _ in range(5):
        tracer.trace((halves << 2 * np.arange(8)).sum(axis=2), 48, -1, 1)


def counting(question: Callable[..., Any], game: Game, method: str) -> Callable[[], object]:
    return lambda: question(game, engine=Engine(method, threads=1))


def main() -> None:
    source, target = np.ones((2, 1 << 25))
    limits = {
        "GB/s": best_rate(2 * source.nbytes, lambda: np.copyto(target, source)),
        "G operations/s": operations_limit(),
    }
    sweep = counting(count_games, Game.grid((6, 6), 4), "frontier")
    values = counting(count_values, Game.grid((4, 5), 4, blocked=[0]), "layers")
    falling = counting(count_games, Game.grid((4, 7), 4, gravity=True), "columns")
    taller = counting(count_games, Game.grid((5, 6), 4, gravity=True), "columns")
    print("| Kernel | Rate | Limit | Share |\n|---|--:|--:|--:|")
    for name, unit, timed in [
        ("`frontier`: adding vectors", "GB/s", (pieces, "add_vectors", vector_bytes, sweep)),
        ("`layers`: ranking children", "GB/s", (ranks, "follow_links", lambda r, *_: 2 * r.nbytes, values)),
        (
            "`layers`: pulling values",
            "GB/s",
            (layer_values, "_pull_values", lambda *given: 7 * given[3].size, values),
        ),
        ("`columns`: adding parents", "GB/s", (columns, "add_parents", parent_bytes, taller)),
        ("`columns`: the circuit", "G operations/s", (orders, "_count_orders", gate_operations, falling)),
        ("`ring`: the trace", "G operations/s", (trace, "_trace", ring_operations, trace_rings)),
    ]:
        found, limit = rate(*timed), limits[unit]
        print(f"| {name} | {found / 1e9:.1f} {unit} | {limit / 1e9:.1f} | {found / limit:.0%} |", flush=True)


if __name__ == "__main__":
    main()
