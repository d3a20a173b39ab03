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
        """`dict(self)` would copy the uncalled functions, but it uses `__getitem__` if this is overridden."""
        return super().__iter__()

    def __repr__(self) -> str:
        return repr(dict(self))

    # A dict's own methods would skip `__getitem__`, and so see the functions. Those of `Mapping` use it.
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
        """Returns a pandas DataFrame with a row for each number of marks on the board.

        For a `Tally` the rows are those of `by_ply`, and for `Fills` those of `by_marks`, which go by the
        number of X's. It needs the extra `symcount[pandas]`.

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
    """Games, positions or chances, split by outcome. `count_games` and its like return one.

    Each figure is an int for a count, a Fraction or a float for a chance, or an `Estimate`.

    x_wins, o_wins, draws: the figure for each outcome.
    unfinished: the figure for play that is not over, such as the games that `max_ply` cut short.
    total: the sum of those four.
    by_ply: a `Tally` for each ply, which is the number of marks on the board. It has every ply from the start
        on, even if its figures are all 0.

    >>> games = count_games(Game.grid((3, 3)))
    >>> games.draws, games.by_ply[5].x_wins
    (46080, 1440)
    """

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
    """The ways to fill a board with X's and O's, split by who then has a line.

    Each figure is an int from `count_fills`, a chance from `fill_odds`, an `Estimate` or a formula.

    x_only, o_only: the figure for the boards on which only that player has a line.
    both, neither: the figure for the boards on which both have one, and on which nobody has.
    total: the sum of those four.
    by_marks: a `Fills` for each number of X's on the full board. It is empty for formulas.

    >>> count_fills(Game.grid((3, 3))).by_marks[5].neither
    16
    """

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
    """The one board that stands for a board and its rotations and reflections, from `Game.canonicalize`.

    board: of the boards that the symmetries make of the given one, the first in the order of their texts.
    multiplicity: how many different boards the symmetries make, the given one included.
    permutation: the symmetry that gives `board`. Cell i of the given board is cell `permutation[i]` of it.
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

        The canonical board comes first, and is tinted. If there are more than 48, it shows the first 48.
        """
        from symcount._views.board_layout import shape_of
        from symcount._views.svg import orbit_svg

        images = self._orbit or [self.board.replace("/", "")]
        return orbit_svg(images, self._points or shape_of(self.board), self.multiplicity)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True, kw_only=True, slots=True)
class Position(Tabular):
    """A board that play can reach, as `iter_positions` lists it.

    board: its text, such as "XO./.X./...".
    ply: its number of marks.
    turn: who is next, "X" or "O", even if the game is over.
    outcome: "X" or "O" for the winner, "Draw", or None while play goes on.
    multiplicity: how many boards it stands for. That is 1, unless symmetric boards are listed only once.
    """

    board: str
    ply: int
    turn: str
    outcome: str | None
    multiplicity: int


@dataclass(frozen=True, kw_only=True)
class Solution(Tabular):
    """What happens from a position when both sides play perfectly, as `solve` returns it.

    value: the winner, "X" or "O", or "Draw".
    best_moves: the moves that keep that value. There are none once the game is over.
    plies: how many more moves are played, by both sides together, if the winner hurries and the loser delays.
    fastest_moves: the best moves that win soonest or lose latest. In a draw, they are all the best moves.

    A move is a cell's number, or a pair such as (4, "O") if the players may put either mark.
    """

    value: str
    best_moves: tuple[Any, ...]
    plies: int
    fastest_moves: tuple[Any, ...] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Estimate(Tabular):
    """A figure that was found by sampling, with its confidence interval.

    value: the estimate. It is a Decimal, since a count can be too large for a float.
    low, high: the ends of the interval.
    confidence: how often such an interval should hold the true figure, such as 0.95.
    samples: how many samples were drawn.
    seed: the seed of the random numbers. The same `samples` and `seed` give the same estimate again.
    """

    value: Decimal
    low: Decimal
    high: Decimal
    confidence: float
    samples: int
    seed: int


@dataclass(frozen=True, kw_only=True)
class Move:
    """A legal move and what follows it, as `compare_moves` returns it.

    Moves that give the same board but for a symmetry, such as the four corners, share one `Move`. Its figures
    are for any one of them.

    cells: the cells of those moves. If the players may put either mark, each is paired with its mark.
    columns: their columns, numbered from 1 and paired in the same way. It is empty without gravity.
    games: the `Tally` of the games that go on from the move.
    odds: the `Tally` of chances, if both sides then play at random.
    solution: the `Solution` of the position after the move, which says who wins under perfect play.

    Each of the last three is None if it was too costly to find, or if the engine's method cannot find it.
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
    """What a question is expected to cost, as `forecast` returns it. The figures are rough.

    method: the name of the method that would be used or, if none fits, of the one that comes nearest.
    fits: whether the job is expected to finish within the memory and time at hand.
    memory: the peak memory of the process in bytes, or None if it cannot be told.
    seconds: the running time, or None if it cannot be told.
    """

    method: str
    fits: bool
    memory: int | None
    seconds: float | None


@dataclass(frozen=True, kw_only=True)
class Verified(Generic[Figure]):
    """A result on which two different methods agree, as `verify` returns it.

    result: what the function that was verified returns.
    methods: the names of the methods, the one that gave the result first.
    by_checksum: True if the second method worked out only a checksum of the figures, and not each of them.
    """

    result: Figure
    methods: tuple[str, ...]
    by_checksum: bool
