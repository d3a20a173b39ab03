"""`Board` as Numba sees it: a few words in registers, with every index and value checked as in Python.

A compiled board also points to the *sink*, the array in which `emit` collects the boards that `moves` yields:

    [ boards so far | room for boards | the words of the first board | the words of the second | ... ]

A check that fails only raises. The search then runs the same boards in Python, which explains the fault.
"""

import operator
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, bound_function
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr,
    models,
    register_model,
    type_callable,
)

from symcount._graph.board import WORD_BITS, Field, Layout
from symcount._graph.compiled.iteration import Indexed
from symcount._graph.compiled.llvm import WORD, constant_words, require
from symcount._graph.rules import UNFINISHED

SINK_HEADER = 2
_WHOLE = (types.Integer, types.Boolean)


class SinkFullError(Exception):
    """The sink has no room for another board."""


class BoardType(Indexed):
    item = types.int64

    def __init__(self, layout: Layout) -> None:
        self.fields = tuple(Field(*field) for field in layout.fields.values())
        self.turn = layout.turn
        self.words = layout.words
        super().__init__("Board")

    @property
    def key(self) -> object:
        return self.fields, self.turn

    @property
    def mangling_args(self) -> object:
        return f"Board{self._code}", ()

    def emit_length(self, context: Any, builder: Any, value: Any) -> Any:
        return WORD(len(self.fields))

    def emit_item(self, context: Any, builder: Any, value: Any, index: Any) -> Any:
        return _read(builder, self, value, index)


@register_model(BoardType)
class _BoardModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, board: BoardType) -> None:
        words = [(f"word{index}", types.int64) for index in range(board.words)]
        super().__init__(
            manager, board, [*words, ("moves_again", types.boolean), ("sink", types.CPointer(types.int64))]
        )


# What has which type.


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = BoardType

    def resolve_turn(self, board: BoardType) -> Any:
        return types.int64

    @bound_function("Board.put")  # type: ignore[untyped-decorator]
    def resolve_put(self, board: BoardType, arguments: Any, keywords: Any) -> Any:
        if len(arguments) == 2 and not keywords and all(isinstance(given, _WHOLE) for given in arguments):
            return board(types.int64, types.int64)
        return None

    @bound_function("Board.again")  # type: ignore[untyped-decorator]
    def resolve_again(self, board: BoardType, arguments: Any, keywords: Any) -> Any:
        return None if arguments or keywords else board()


@type_callable(operator.getitem)  # type: ignore[untyped-decorator]
def _type_getitem(_: Any) -> Any:
    return lambda board, index: (
        types.int64 if isinstance(board, BoardType) and isinstance(index, types.Integer) else None
    )


@type_callable(operator.eq)  # type: ignore[untyped-decorator]
@type_callable(operator.ne)  # type: ignore[untyped-decorator]
def _type_comparison(_: Any) -> Any:
    return lambda one, other: types.boolean if isinstance(one, BoardType) and one == other else None


# What each operation does.


@lower_builtin(operator.getitem, BoardType, types.Integer)  # type: ignore[untyped-decorator]
def _getitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, index_type = signature.args
    index = context.cast(builder, arguments[1], index_type, types.int64)
    require(context, builder, builder.icmp_unsigned("<", index, WORD(len(kind.fields))), IndexError)
    return _read(builder, kind, arguments[0], index)


@lower_builtin("Board.put", BoardType, types.int64, types.int64)  # type: ignore[untyped-decorator]
def _put(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    board, index, value = arguments
    require(context, builder, builder.icmp_unsigned("<", index, WORD(len(kind.fields))), IndexError)
    values = _looked_up(builder, [field.values for field in kind.fields], index)
    require(context, builder, builder.icmp_unsigned("<", value, values), ValueError)
    place, shift, mask = _place_of(builder, kind, index)
    for word in range(kind.words):
        old = builder.extract_value(board, word)
        new = builder.or_(
            builder.and_(old, builder.not_(builder.shl(mask, shift))), builder.shl(value, shift)
        )
        board = builder.insert_value(
            board, builder.select(builder.icmp_signed("==", place, WORD(word)), new, old), word
        )
    return board


@lower_builtin("Board.again", BoardType)  # type: ignore[untyped-decorator]
def _again(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.insert_value(arguments[0], cgutils.true_bit, signature.args[0].words)


@lower_getattr(BoardType, "turn")  # type: ignore[untyped-decorator]
def _turn(context: Any, builder: Any, kind: BoardType, board: Any) -> Any:
    return builder.lshr(builder.extract_value(board, kind.words - 1), WORD(kind.turn.shift % WORD_BITS))


@lower_builtin(operator.eq, BoardType, BoardType)  # type: ignore[untyped-decorator]
def _equal(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    equal = cgutils.true_bit
    for member in range(signature.args[0].words + 1):  # the words, and `moves_again`
        one, other = (builder.extract_value(board, member) for board in arguments)
        equal = builder.and_(equal, builder.icmp_unsigned("==", one, other))
    return equal


@lower_builtin(operator.ne, BoardType, BoardType)  # type: ignore[untyped-decorator]
def _unequal(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.not_(_equal(context, builder, signature, arguments))


def _read(builder: Any, kind: BoardType, board: Any, index: Any) -> Any:
    place, shift, mask = _place_of(builder, kind, index)
    word = builder.extract_value(board, 0)
    for other in range(1, kind.words):
        word = builder.select(
            builder.icmp_signed("==", place, WORD(other)), builder.extract_value(board, other), word
        )
    fill = _looked_up(builder, [field.fill for field in kind.fields], index)
    return builder.or_(builder.and_(builder.lshr(word, shift), mask), fill)


def _place_of(builder: Any, kind: BoardType, index: Any) -> tuple[Any, Any, Any]:
    """A field's word, its shift in that word, and its mask."""
    return (
        _looked_up(builder, [field.shift // WORD_BITS for field in kind.fields], index),
        _looked_up(builder, [field.shift % WORD_BITS for field in kind.fields], index),
        _looked_up(builder, [field.mask for field in kind.fields], index),
    )


def _looked_up(builder: Any, table: Sequence[int], index: Any) -> Any:
    """`table[index]`. On most boards the table is constant or goes up in equal steps, and needs no load."""
    step = table[1] - table[0] if len(table) > 1 else 0
    if all(entry == table[0] + step * at for at, entry in enumerate(table)):
        return builder.add(WORD(table[0]), builder.mul(index, WORD(step)))
    return builder.load(builder.gep(constant_words(builder, table), [index], inbounds=True))


# What the loop over a batch of boards calls.


@intrinsic  # type: ignore[untyped-decorator]
def board_at(_: Any, type_reference: Any, boards: Any, row: Any, sink: Any) -> Any:
    kind = type_reference.instance_type

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = context.make_array(boards)(context, builder, arguments[1]).data
        first = builder.mul(arguments[2], WORD(kind.words))
        board = context.make_helper(builder, kind)
        for word in range(kind.words):
            board[word] = builder.load(builder.gep(words, [builder.add(first, WORD(word))]))
        board.sink = context.make_array(sink)(context, builder, arguments[3]).data
        return board._getvalue()

    return kind(type_reference, boards, types.int64, sink), lower


@intrinsic  # type: ignore[untyped-decorator]
def emit(_: Any, kind: Any) -> Any:
    """Adds the position after a move to the sink, with the turn passed on."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        board = context.make_helper(builder, kind, arguments[0])
        count, room = (builder.load(builder.gep(board.sink, [WORD(at)])) for at in range(SINK_HEADER))
        require(context, builder, builder.icmp_signed("<", count, room), SinkFullError)
        words = [board[word] for word in range(kind.words)]
        words[-1] = builder.select(
            board.moves_again, words[-1], _with_next_turn(builder, kind.turn, words[-1])
        )
        first = builder.add(builder.mul(count, WORD(kind.words)), WORD(SINK_HEADER))
        for offset, word in enumerate(words):
            builder.store(word, builder.gep(board.sink, [builder.add(first, WORD(offset))]))
        builder.store(builder.add(count, WORD(1)), board.sink)
        return context.get_dummy_value()

    return (types.none(kind), lower) if isinstance(kind, BoardType) else None


def _with_next_turn(builder: Any, turn: Field, last_word: Any) -> Any:
    """The turn is the highest field, so the last player's words are the greatest."""
    if turn.values == 1:
        return last_word
    one = 1 << turn.shift % WORD_BITS
    last_player = WORD((turn.values - 1) * one)
    is_last = builder.icmp_signed(">=", last_word, last_player)
    return builder.select(is_last, builder.sub(last_word, last_player), builder.add(last_word, WORD(one)))


@intrinsic  # type: ignore[untyped-decorator]
def outcome_word(_: Any, outcome: Any) -> Any:
    """An outcome as an array holds it. Anything but an int or None does not compile."""
    optional = types.Optional(types.int64)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = context.make_helper(builder, optional, arguments[0])
        is_over = cgutils.as_bool_bit(builder, given.valid)
        is_too_low = builder.and_(is_over, builder.icmp_signed("==", given.data, WORD(UNFINISHED)))
        require(context, builder, builder.not_(is_too_low), ValueError)
        return builder.select(is_over, given.data, WORD(UNFINISHED))

    number = outcome.type if isinstance(outcome, types.Optional) else outcome
    is_allowed = isinstance(number, types.NoneType | types.Integer) and number != types.uint64
    return (types.int64(optional), lower) if is_allowed else None
