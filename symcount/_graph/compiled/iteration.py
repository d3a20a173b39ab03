"""`for` and `len`, for the compiled types whose items are numbered: boards and constant collections."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from symcount._graph.compiled.llvm import WORD


class Indexed(types.IterableType):  # type: ignore[misc]
    """A type that says how many items a value has and how to read one. `item` is the type of each."""

    item: Any

    def emit_length(self, context: Any, builder: Any, value: Any) -> Any:
        raise NotImplementedError

    def emit_item(self, context: Any, builder: Any, value: Any, index: Any) -> Any:
        """The index is known to be in range."""
        raise NotImplementedError

    @property
    def iterator_type(self) -> Any:
        return _Iterator(self)


class _Iterator(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, source: Indexed) -> None:
        self.source = source
        # Numba tells types apart by name, and the boards of two models share theirs. `_code` is unique.
        super().__init__(f"iterator of {source}{source._code}", source.item)


@register_model(_Iterator)
class _IteratorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Iterator) -> None:
        members = [("source", kind.source), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


@lower_builtin("getiter", Indexed)  # type: ignore[untyped-decorator]
def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.source = arguments[0]
    iterator.index = cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", _Iterator)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_item(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    kind = signature.args[0].source
    iterator = context.make_helper(builder, signature.args[0], arguments[0])
    source = iterator.source
    index = builder.load(iterator.index)
    goes_on = builder.icmp_signed("<", index, kind.emit_length(context, builder, source))
    result.set_valid(goes_on)
    with builder.if_then(goes_on):
        result.yield_(kind.emit_item(context, builder, source, index))
        builder.store(builder.add(index, WORD(1)), iterator.index)


@type_callable(len)  # type: ignore[untyped-decorator]
def _type_len(_: Any) -> Any:
    return lambda value: types.int64 if isinstance(value, Indexed) else None


@lower_builtin(len, Indexed)  # type: ignore[untyped-decorator]
def _len(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return signature.args[0].emit_length(context, builder, arguments[0])
