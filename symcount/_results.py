"""What the questions return: frozen records that are equal when their figures are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, Self, TypeVar

if TYPE_CHECKING:
    from decimal import Decimal
    from fractions import Fraction

    from symcount._views.board_layout import Points

Figure = TypeVar("Figure")

_IMAGES_SHOWN = 48


class ReadOnlyDict(dict[Any, Any]):
    """A read-only dict. Unlike a mapping proxy, it can be pickled and copied."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("results are read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type[ReadOnlyDict], tuple[dict[Any, Any]]]:
        return ReadOnlyDict, (dict(self),)


class LazyRows(ReadOnlyDict):
    """A row may be given as a function, which is called when the row is first read."""

    def __getitem__(self, key: int) -> Any:
        row = super().__getitem__(key)
        if callable(row):
            row = row()
            dict.__setitem__(self, key, row)
        return row

    def __iter__(self) -> Iterator[int]:
        """With this defined, Python copies a dict through `__getitem__`."""
        return super().__iter__()

    def __repr__(self) -> str:
        return repr(dict(self))

    get, items, values = Mapping.get, Mapping.items, Mapping.values  # type: ignore[assignment]
    __eq__, __ne__ = Mapping.__eq__, object.__ne__


class Tabular:
    """A result that a notebook shows as a table."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from symcount._views.page import result_html

        return result_html(self)


class _Figures(Tabular):
    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each ply, or for `Fills` each number of X's.

        Nothing is rounded. Counts that could pass 64 bits stay Python ints, and odds stay Fractions. An
        estimate takes three columns, such as `draws`, `draws_low` and `draws_high`.
        """
        from symcount._views.frames import figures_frame

        return figures_frame(self)

    def __repr__(self) -> str:
        """The figures without their breakdown. Python's own `repr` refuses an int of over 4,300 digits."""
        from symcount._views.tables import repr_in_full

        shown = (
            f"{name}={repr_in_full(part)}" for name, part in vars(self).items() if not name.startswith("by_")
        )
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass(frozen=True, kw_only=True, repr=False)
class Tally(_Figures, Generic[Figure]):
    """Figures by outcome. `by_ply` holds the same for each ply, zeros included."""

    x_wins: Figure
    o_wins: Figure
    draws: Figure
    unfinished: Figure
    total: Figure
    by_ply: Mapping[int, Tally[Figure]] = field(default_factory=dict, repr=False, hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "by_ply", ReadOnlyDict(self.by_ply))


@dataclass(frozen=True, kw_only=True, repr=False)
class Fills(_Figures, Generic[Figure]):
    """Full boards by who has a line. `by_marks` holds the same for each number of X's."""

    x_only: Figure
    o_only: Figure
    both: Figure
    neither: Figure
    total: Figure
    by_marks: Mapping[int, Fills[Figure]] = field(default_factory=dict, repr=False, hash=False)

    def __post_init__(self) -> None:
        if not isinstance(self.by_marks, ReadOnlyDict):
            object.__setattr__(self, "by_marks", ReadOnlyDict(self.by_marks))


@dataclass(frozen=True, kw_only=True)
class Canonical:
    """A board's least image, and the size of its orbit.

    Cell i of the board that was given is cell `permutation[i]` of `board`.
    """

    board: str
    multiplicity: int
    permutation: tuple[int, ...]

    # These two are for the picture. They are no fields, so `asdict` and `==` skip them.
    _orbit: ClassVar[tuple[str, ...]] = ()  # the marks of the least images
    _points: ClassVar[Points | None] = None

    def _with_orbit(self, images: Iterable[str], points: Points | None) -> Self:
        """`Game.canonicalize` passes the marks of every image, in any order. Repeats do no harm."""
        object.__setattr__(self, "_orbit", tuple(sorted(set(images))[:_IMAGES_SHOWN]))
        object.__setattr__(self, "_points", points)
        return self

    @property
    def svg(self) -> str:
        """A picture of the board in each of its different orientations, as a whole SVG document.

        The canonical one comes first, and is tinted. Of a larger orbit, it shows the least 48.
        """
        from symcount._views.board_layout import shape_of
        from symcount._views.svg import orbit_svg

        images = self._orbit or [self.board.replace("/", "")]
        return orbit_svg(images, self._points or shape_of(self.board), self.multiplicity)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True, kw_only=True, slots=True)
class Position(Tabular):
    """A board that play can reach. It stands for `multiplicity` positions."""

    board: str
    ply: int
    turn: str
    outcome: str | None
    multiplicity: int


@dataclass(frozen=True, kw_only=True)
class Solution(Tabular):
    """A position under perfect play: its value, the moves that keep it, and the moves left.

    `fastest_moves` are the best moves that win soonest or lose latest; in a draw, all of them.
    """

    value: str
    best_moves: tuple[Any, ...]
    plies: int
    fastest_moves: tuple[Any, ...] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Estimate(Tabular):
    """A sampled figure and its interval. The same `samples` and `seed` give it again."""

    value: Decimal
    low: Decimal
    high: Decimal
    confidence: float
    samples: int
    seed: int


@dataclass(frozen=True, kw_only=True)
class Move:
    """Moves that are images of each other, and what follows any one of them.

    `columns` are numbered from 1, and empty without gravity. With either piece, each cell and column is
    paired with its mark. What is out of reach is None.
    """

    cells: tuple[Any, ...]
    columns: tuple[Any, ...]
    games: Tally[int] | None
    odds: Tally[Fraction] | None
    solution: Solution | None

    def _repr_html_(self) -> str:
        return Moves([self])._repr_html_()


class Moves(tuple[Move, ...]):
    """A tuple that a notebook shows as one table."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from symcount._views.balance import moves_table

        return moves_table(self).html()


@dataclass(frozen=True, kw_only=True)
class Forecast(Tabular):
    """The method that the engine would use, or the nearest miss, and what it would cost.

    `memory` is the peak of the process, in bytes. It and `seconds` are None where they cannot be told.
    """

    method: str
    fits: bool
    memory: int | None
    seconds: float | None


@dataclass(frozen=True, kw_only=True)
class Verified(Generic[Figure]):
    """A result on which two methods agree. With `by_checksum`, the second gave a checksum of its rows."""

    result: Figure
    methods: tuple[str, ...]
    by_checksum: bool
