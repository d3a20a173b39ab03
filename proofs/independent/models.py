"""A game given by its rules, enumerated with no symmetry, and solved straight from the definitions.

A position is (values, turn), where the values are the cells and then the counters.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

Position = tuple[tuple[int, ...], int]
Row = dict[int | None, Any]


class PlainBoard:
    def __init__(self, values: tuple[int, ...], turn: int, repeats: bool = False) -> None:
        self.values = values
        self.turn = turn
        self.repeats = repeats

    def __getitem__(self, index: int) -> int:
        return self.values[index]

    def __iter__(self) -> Iterator[int]:
        return iter(self.values)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other)

    def put(self, index: int, value: int) -> "PlainBoard":
        return PlainBoard((*self.values[:index], value, *self.values[index + 1 :]), self.turn, self.repeats)

    def again(self) -> "PlainBoard":
        return PlainBoard(self.values, self.turn, True)


class Enumeration:
    """It takes the keywords of a model. `ply`, `outcome` and `after` have an entry for each position."""

    def __init__(
        self,
        start: str,
        moves: Callable[[Any], Any],
        outcome: Callable[[Any], int | None] | None = None,
        *,
        symbols: str = ".XO",
        stuck: Callable[[Any], int] | None = None,
        players: int = 2,
        counters: tuple[int, ...] = (),
        most: int | None = None,
    ) -> None:
        cells = tuple(symbols.find(symbol) for symbol in start if symbol != "/")
        self.start: Position = (cells + (0,) * len(counters), 0)
        self.ply = {self.start: 0}
        self.outcome: dict[Position, int | None] = {}
        self.after: dict[Position, list[Position]] = {}
        queue = [self.start]
        for position in queue:
            if len(self.after) == most:
                break
            board = PlainBoard(*position)
            result = outcome(board) if outcome else None
            boards = list(moves(board)) if result is None else []
            self.outcome[position] = stuck(board) if result is None and not boards else result
            self.after[position] = [
                (child.values, board.turn if child.repeats else (board.turn + 1) % players)
                for child in boards
            ]
            for child in self.after[position]:
                if child not in self.ply:
                    self.ply[child] = self.ply[position] + 1
                    queue.append(child)

    def sequences(self, odds: bool = False) -> Iterator[Row]:
        """For each length, the move sequences or their chance, by outcome."""
        weights = {self.start: Fraction(1) if odds else 1}
        while weights:
            row: Counter[int | None] = Counter()
            following: Counter[Position] = Counter()
            for position, weight in weights.items():
                row[self.outcome[position]] += weight
                for child in self.after[position]:
                    following[child] += weight / len(self.after[position]) if odds else weight
            yield dict(row)
            weights = following

    def has_cycles(self) -> bool:
        """Whether some game is longer than there are positions."""
        running = {self.start}
        for _ in self.ply:
            running = {child for position in running for child in self.after[position]}
        return bool(running)

    def plies_to_force(self, score: int) -> dict[Position, int]:
        """From where, and how soon, the side that this score favours can force it or a better one."""
        sign, side = (1, 0) if score > 0 else (-1, 1)
        plies = {at: 0 for at, end in self.outcome.items() if end is not None and sign * end >= abs(score)}
        for depth in range(1, len(self.ply) + 1):
            forced = [
                position
                for position, children in self.after.items()
                if children
                and position not in plies
                and (any if position[1] == side else all)(child in plies for child in children)
            ]
            if not forced:
                break
            plies |= dict.fromkeys(forced, depth)
        return plies

    def values(self) -> dict[Position, int]:
        values = dict.fromkeys(self.ply, 0)
        for score in sorted(filter(None, set(self.outcome.values())), key=abs):
            values |= dict.fromkeys(self.plies_to_force(score), score)
        return values

    def respects(self, permutation: tuple[int, ...]) -> bool:
        """Whether moving the cells so fixes the start, and commutes with the rules on every position."""
        return image(self.start, permutation) == self.start and all(
            self.outcome.get(image(position, permutation), "missing") == self.outcome[position]
            and sorted(self.after[image(position, permutation)])
            == sorted(image(child, permutation) for child in children)
            for position, children in self.after.items()
        )


def image(position: Position, permutation: tuple[int, ...]) -> Position:
    values, turn = position
    moved = list(values)
    for cell, target in enumerate(permutation):
        moved[target] = values[cell]
    return tuple(moved), turn
