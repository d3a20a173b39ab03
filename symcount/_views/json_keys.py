"""Python's `json` keeps only the last value of a repeated key, so the first would be lost in silence."""

from collections.abc import Callable
from typing import Any

Pairs = list[tuple[str, Any]]


def refusing_repeats(error_for: Callable[[str], Exception]) -> Callable[[Pairs], dict[str, Any]]:
    """An `object_pairs_hook` for `json.loads`, which raises `error_for(key)` if a key comes twice."""

    def fields_of(pairs: Pairs) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in pairs:
            if key in fields:
                raise error_for(key)
            fields[key] = value
        return fields

    return fields_of
