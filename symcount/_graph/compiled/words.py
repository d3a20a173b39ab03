"""Operations on boards that lie in arrays as rows of words, for the kernels to call.

The last argument of each is the number of words in a board, which must be a constant. A *tile* is `TILE`
images of one board, one after another. It is worked on as a vector, with no branch.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from symcount._graph.compiled.llvm import WORD

TILE = 8
HASH_BITS = 31

_ODD = 0x9E3779B97F4A7C15 - (1 << 64)
_constant_last: Callable[[Any], Any] = intrinsic(prefer_literal=True)


@_constant_last
def words_on_stack(_: Any, count: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once(builder, WORD, size=count.literal_value)

    return types.CPointer(types.int64)(count), lower


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any, row_words: int) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.gep(data, [builder.mul(row, WORD(row_words))])


def _words_at(builder: Any, address: Any, words: int) -> list[Any]:
    return [builder.load(builder.gep(address, [WORD(word)])) for word in range(words)]


@_constant_last
def hash_of(_: Any, boards: Any, row: Any, words: Any) -> Any:
    """`HASH_BITS` bits that depend on all of a board."""
    size = words.literal_value

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mixed = WORD(0)
        for word in _words_at(
            builder, _address(context, builder, boards, arguments[0], arguments[1], size), size
        ):
            mixed = builder.mul(builder.xor(mixed, word), WORD(_ODD))
            mixed = builder.xor(mixed, builder.lshr(mixed, WORD(32)))
        return builder.lshr(builder.mul(mixed, WORD(_ODD)), WORD(64 - HASH_BITS))

    return types.int64(boards, types.int64, words), lower


@_constant_last
def are_equal(_: Any, boards: Any, row: Any, others: Any, other_row: Any, words: Any) -> Any:
    size = words.literal_value

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        one = _words_at(builder, _address(context, builder, boards, arguments[0], arguments[1], size), size)
        other = _words_at(builder, _address(context, builder, others, arguments[2], arguments[3], size), size)
        equal = cgutils.true_bit
        for pair in zip(one, other, strict=True):
            equal = builder.and_(equal, builder.icmp_signed("==", *pair))
        return equal

    return types.boolean(boards, types.int64, others, types.int64, words), lower


def _as_tile(builder: Any, address: Any, words: int) -> Any:
    return builder.bitcast(address, ir.VectorType(WORD, TILE * words).as_pointer())


def _between_tiles(operation: Callable[[Any, Any, Any], None]) -> Any:
    """An intrinsic of (a tile on the stack, an array of tiles, a row of it, words)."""

    def typed(_: Any, tile: Any, tiles: Any, row: Any, words: Any) -> Any:
        size = words.literal_value

        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            in_array = _address(context, builder, tiles, arguments[1], arguments[2], TILE * size)
            operation(builder, _as_tile(builder, arguments[0], size), _as_tile(builder, in_array, size))

        return types.none(tile, tiles, types.int64, words), lower

    return _constant_last(typed)


@_between_tiles
def load_tile(builder: Any, tile: Any, in_array: Any) -> None:
    builder.store(builder.load(in_array, align=8), tile, align=8)


@_between_tiles
def xor_tile(builder: Any, tile: Any, in_array: Any) -> None:
    builder.store(builder.xor(builder.load(tile, align=8), builder.load(in_array, align=8)), tile, align=8)


@_between_tiles
def store_tile(builder: Any, tile: Any, in_array: Any) -> None:
    builder.store(builder.load(tile, align=8), in_array, align=8)


@_constant_last
def keep_least(_: Any, tile: Any, best: Any, words: Any) -> Any:
    """Puts the least board of a tile in `best`, unless that holds a lesser.

    The highest word decides first.
    """
    size = words.literal_value

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        whole = builder.load(_as_tile(builder, arguments[0], size), align=8)
        rows = [_lanes(builder, whole, range(word, TILE * size, size)) for word in range(size)]
        half = TILE // 2
        while half:  # a knock-out: each round keeps the lesser of two halves
            low = [_lanes(builder, row, range(half)) for row in rows]
            high = [_lanes(builder, row, range(half, 2 * half)) for row in rows]
            rows = _lesser(builder, low, high)
            half //= 2
        winner = [builder.extract_element(row, WORD(0)) for row in rows]
        for word, value in enumerate(_lesser(builder, winner, _words_at(builder, arguments[1], size))):
            builder.store(value, builder.gep(arguments[1], [WORD(word)]))

    return types.none(tile, best, words), lower


def _lanes(builder: Any, vector: Any, lanes: range) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(list(lanes)))


def _lesser(builder: Any, one: list[Any], other: list[Any]) -> list[Any]:
    is_less = builder.icmp_signed("<", one[0], other[0])
    for pair in list(zip(one, other, strict=True))[1:]:
        is_less = builder.select(builder.icmp_signed("==", *pair), is_less, builder.icmp_signed("<", *pair))
    return [builder.select(is_less, *pair) for pair in zip(one, other, strict=True)]
