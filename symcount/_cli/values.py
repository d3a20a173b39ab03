"""The values of options, from text: numbers, sizes such as 3xN, and the fields of a result.

A function that raises `ArgumentTypeError` is the `type` of an option in `options`.
"""

import re
from argparse import ArgumentTypeError
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import add
from reprlib import repr as brief
from typing import Any, NamedTuple

from symcount import Engine, InvalidArgumentError

TIMES_SIGNS = "[xXｘＸ×✕*]"


def is_given(value: object) -> bool:
    """An option that was left out is None, or False if it takes no value. A 0 was given."""
    return value is not None and value is not False


class Linear(NamedTuple):
    """A side or a k that may depend on the N of `sequence`: it is `times` * N + `plus`."""

    times: int
    plus: int

    def at(self, n: int) -> int:
        return self.times * n + self.plus

    def written(self) -> int | str:
        if not self.times:
            return self.plus
        multiple = "N" if self.times == 1 else f"{self.times}N"
        return f"{multiple}{self.plus:+}" if self.plus else multiple


N = Linear(1, 0)


def linear(text: str) -> Linear | None:
    """Reads 3, N, 2N or 2N-1, in brackets or not. Anything else gives None."""
    text = re.sub(r"^\((.*)\)$", r"\1", text.strip()).strip().replace("−", "-")
    if re.fullmatch(r"\d{1,100}", text):
        return Linear(0, int(text))
    if match := re.fullmatch(r"([1-9]\d{0,99})?[nN](?: *([-+]) *(\d{1,100}))?", text):
        times, sign, plus = match.groups()
        return Linear(int(times or 1), int(sign + plus) if sign else 0)
    return None


def sides_of(pattern: str) -> list[Linear] | None:
    """The sides of a size such as 3xN, or None if it is no size. A lone side is that of a square."""
    parts = re.split(TIMES_SIGNS, pattern)
    sides = [side for part in parts if (side := linear(part))]
    if len(sides) < len(parts):
        return None
    return sides * 2 if len(sides) == 1 else sides


_EXTRAS = ("value", "best-moves", "fastest-moves", "move-values", "games", "plies", "canonical")

_DECIMAL = r"(?:\d{1,100}\.?\d{0,100}|\.\d{1,100})(?:e[-+]?\d{1,2})?"


def whole(text: str) -> int:
    """A whole number, which may be written as 1e6, 1_000 or 1,000."""
    digits = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text.replace("_", "")
    if re.fullmatch(f"[-+]?{_DECIMAL}", digits, re.IGNORECASE) and Fraction(digits).denominator == 1:
        return int(Fraction(digits))
    raise ArgumentTypeError(f"expected a whole number, not {brief(text)}")


def port(text: str) -> int:
    if not 0 <= (number := whole(text)) < 1 << 16:
        raise ArgumentTypeError(f"expected a port from 0 to 65535, not {brief(text)}")
    return number


def whole_or_linear(text: str) -> Linear:
    try:
        return linear(text) or Linear(0, whole(text))
    except ArgumentTypeError:
        raise ArgumentTypeError(f"expected a whole number, or one such as N-1, not {brief(text)}") from None


def chance(text: str) -> Fraction:
    if re.fullmatch(rf"{_DECIMAL}|\d+/0*[1-9]\d*", text, re.IGNORECASE) and Fraction(text) <= 1:
        return Fraction(text)
    raise ArgumentTypeError(f"expected a number from 0 to 1, such as 0.3 or 1/3, not {brief(text)}")


def memory(text: str) -> int | None:
    try:
        return Engine(memory_limit=text).memory_limit
    except InvalidArgumentError:
        raise ArgumentTypeError(f"expected a size such as 2GB, 1.5GiB or 500MB, not {brief(text)}") from None


def player(text: str) -> str:
    if re.fullmatch(r"random|perfect|best|depth-[1-9][0-9]{0,99}", text):
        return text
    raise ArgumentTypeError(f"expected random, perfect, best or a depth such as depth-2, not {brief(text)}")


def sizes(text: str) -> range:
    if match := re.fullmatch(r"(\d{1,100})(?:\.\.(\d{1,100}))?", text):
        first = int(match[1])
        last = int(match[2] or first)
        if 1 <= first <= last:
            return range(first, last + 1)
    raise ArgumentTypeError(f"expected rising sizes from 1 or more, such as 1..8, not {brief(text)}")


def extras(text: str) -> list[str]:
    names = [name.strip().replace("_", "-") for name in text.split(",")]
    if set(names) <= set(_EXTRAS):
        return names
    raise ArgumentTypeError(f"expected some of {','.join(_EXTRAS)}, not {brief(text)}")


def cells(text: str) -> Sequence[int | str]:
    """`Game` reads the cells, but for a list of numbers: it would take "0,8" for a row and a column."""
    if re.fullmatch(r"\[?\s*[0-9]{1,9}(\s*,\s*[0-9]{1,9})*[\s,]*\]?", text.strip()):
        return list(map(int, re.findall("[0-9]+", text)))
    return [not_empty(text)]


def not_empty(text: str) -> str:
    """An unset shell variable must not pass for "use the default"."""
    if not text.strip():
        raise ArgumentTypeError("expected a value, and it is empty")
    return text


TALLY_FIELDS = ("x_wins", "o_wins", "draws", "unfinished", "final", "total")
FILL_FIELDS = ("x_only", "o_only", "both", "neither", "total")

# The fields that are sums of others.
_PARTS = {"final": TALLY_FIELDS[:3], "total": TALLY_FIELDS[:4] + FILL_FIELDS[:4]}


def field_names(text: str | None, known: Sequence[str], default: str) -> list[str]:
    """The fields whose sum `--field` asks for."""
    names = [name.strip().replace("-", "_") for name in (default if text is None else text).split("+")]
    if not set(names) <= set(known):
        raise InvalidArgumentError(
            f"--field must be one of {', '.join(known)}, or several joined by +, not {brief(text)}"
        )
    parts = [part for name in names for part in _PARTS.get(name, [name])]
    if len(set(parts)) < len(parts):
        raise InvalidArgumentError(
            f"the fields of {brief(text)} overlap, so their sum would count some twice"
        )
    return names


def figure_of(result: Any, names: Sequence[str]) -> Any:
    """The sum of these fields of a result. It may be of counts, of formulas, or of one text."""

    def field(name: str) -> Any:
        return result.total - result.unfinished if name == "final" else getattr(result, name)

    return reduce(add, map(field, names))
