"""The lists, tuples, sets and dicts of whole numbers that the rules read, as constants of the machine code.

NumPy's arrays would not do: they cannot be ragged, and `+` and `==` mean something else for them. A
`ConstantList` can be indexed, measured, searched and iterated. Anything else does not compile, so the rules
then stay in Python.

A constant is one run of words. A number takes a word, and a tuple takes those of its items. A list takes two:
how far ahead its first item lies, and its length. A dict is the list of its keys, and each key is followed by
its value.
"""

from __future__ import annotations

import operator
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, lower_builtin, models, overload, register_model, type_callable

from symcount._graph.compiled.iteration import Indexed
from symcount._graph.compiled.llvm import WORD, constant_words, require

COLLECTIONS = (list, tuple, range, set, frozenset, dict)
_LONGEST_TUPLE = 8  # a longer one is slow in Numba, and becomes a list


class NoConstantError(Exception):
    """The value holds something other than whole numbers, or mixes them with collections."""


def loader_of(value: Collection[Any]) -> Any:
    """A function of no arguments, for compiled code to call, that gives this collection."""
    kind = _common_type([value])
    words = _laid_out(value, kind)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _load(context, builder, kind, constant_words(builder, words))

    def constant(_: Any) -> Any:
        return kind(), lower

    return intrinsic(constant)


class _Collection(Indexed):
    """`stride` is the words from one item to the next."""

    def __init__(self, name: str, item: Any, stride: int) -> None:
        self.item = item
        self.stride = stride
        super().__init__(name)

    def emit_length(self, context: Any, builder: Any, value: Any) -> Any:
        return context.make_helper(builder, self, value).length

    def emit_item(self, context: Any, builder: Any, value: Any, index: Any) -> Any:
        collection = context.make_helper(builder, self, value)
        return _load(context, builder, self.item, _address(builder, self, collection, index))


class ConstantList(_Collection):
    def __init__(self, item: Any) -> None:
        super().__init__(f"constant list of {item}", item, _size(item))


class ConstantSet(_Collection):
    def __init__(self, item: Any) -> None:
        super().__init__(f"constant set of {item}", item, _size(item))


class ConstantDict(_Collection):
    def __init__(self, key: Any, value: Any) -> None:
        self.value = value
        super().__init__(f"constant dict from {key} to {value}", key, _size(key) + _size(value))


def _common_type(values: Sequence[Any]) -> Any:
    """The one type that holds each of these values."""
    kinds = set(map(type, values))
    if kinds == {bool}:
        return types.boolean
    if kinds <= {int, np.int64} and all(-(1 << 63) < value < 1 << 63 for value in values):
        return types.int64
    if kinds == {dict}:
        keys = [key for value in values for key in value]
        return ConstantDict(
            _common_type(keys), _common_type([item for value in values for item in value.values()])
        )
    if not kinds <= {list, tuple, range} and not kinds <= {set, frozenset}:
        raise NoConstantError
    items = [item for value in values for item in value]
    lengths = set(map(len, values))
    if kinds == {tuple} and len(lengths) == 1 and 0 < min(lengths) <= _LONGEST_TUPLE:
        with suppress(NoConstantError):
            return types.UniTuple(_common_type(items), min(lengths))
        return types.Tuple([_common_type(column) for column in zip(*values, strict=True)])
    return (
        ConstantSet(_common_type(items)) if kinds <= {set, frozenset} else ConstantList(_common_type(items))
    )


def _size(kind: Any) -> int:
    if isinstance(kind, types.BaseTuple):
        return sum(map(_size, kind))
    return 2 if isinstance(kind, _Collection) else 1


def _laid_out(value: Any, kind: Any) -> list[int]:
    words = [0] * _size(kind)

    def write(value: Any, kind: Any, at: int) -> None:
        if isinstance(kind, types.BaseTuple):
            for item, item_kind in zip(value, kind, strict=True):
                write(item, item_kind, at)
                at += _size(item_kind)
        elif isinstance(kind, _Collection):
            first = len(words)
            words[at : at + 2] = first - at, len(value)
            words.extend([0] * kind.stride * len(value))
            for index, item in enumerate(value):
                write(item, kind.item, first + index * kind.stride)
                if isinstance(kind, ConstantDict):
                    write(value[item], kind.value, first + index * kind.stride + _size(kind.item))
        else:
            words[at] = int(value)

    write(value, kind, 0)
    return words


def _load(context: Any, builder: Any, kind: Any, address: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        items = []
        for item_kind in kind:
            items.append(_load(context, builder, item_kind, address))
            address = builder.gep(address, [WORD(_size(item_kind))])
        return context.make_tuple(builder, kind, items)
    if isinstance(kind, _Collection):
        collection = context.make_helper(builder, kind)
        collection.items = builder.gep(address, [builder.load(address)])
        collection.length = builder.load(builder.gep(address, [WORD(1)]))
        return collection._getvalue()
    return context.cast(builder, builder.load(address), types.int64, kind)


def _address(builder: Any, kind: _Collection, collection: Any, index: Any) -> Any:
    return builder.gep(collection.items, [builder.mul(index, WORD(kind.stride))])


@register_model(ConstantList)
@register_model(ConstantSet)
@register_model(ConstantDict)
class _CollectionModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Collection) -> None:
        super().__init__(manager, kind, [("items", types.CPointer(types.int64)), ("length", types.int64)])


@type_callable(operator.getitem)  # type: ignore[untyped-decorator]
def _type_getitem(_: Any) -> Any:
    return lambda items, index: (
        items.item if isinstance(items, ConstantList) and isinstance(index, types.Integer) else None
    )


@lower_builtin(operator.getitem, ConstantList, types.Integer)  # type: ignore[untyped-decorator]
def _getitem(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    collection = context.make_helper(builder, kind, arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    index = builder.select(
        builder.icmp_signed("<", index, WORD(0)), builder.add(index, collection.length), index
    )
    require(context, builder, builder.icmp_unsigned("<", index, collection.length), IndexError)
    return kind.emit_item(context, builder, arguments[0], index)


@intrinsic  # type: ignore[untyped-decorator]
def _value_at(_: Any, kind: Any, index: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        key = _address(builder, kind, context.make_helper(builder, kind, arguments[0]), arguments[1])
        return _load(context, builder, kind.value, builder.gep(key, [WORD(_size(kind.item))]))

    return kind.value(kind, types.int64), lower


@overload(operator.getitem)  # type: ignore[untyped-decorator]
def _value_of(collection: Any, key: Any) -> Any:
    def value_of(collection: Any, key: Any) -> Any:
        for index, other in enumerate(collection):
            if other == key:
                return _value_at(collection, index)
        raise KeyError

    return value_of if isinstance(collection, ConstantDict) else None


@overload(operator.contains)  # type: ignore[untyped-decorator]
def _contains(collection: Any, item: Any) -> Any:
    def contains(collection: Any, item: Any) -> bool:
        for other in collection:  # noqa: SIM110, since Numba's own pipeline takes no generator
            if other == item:
                return True
        return False

    return contains if isinstance(collection, Indexed) else None


@overload(bool)  # type: ignore[untyped-decorator]
@overload(operator.truth)  # type: ignore[untyped-decorator]
def _has_items(collection: Any) -> Any:
    def has_items(collection: Any) -> bool:
        return len(collection) > 0

    return has_items if isinstance(collection, _Collection) else None
