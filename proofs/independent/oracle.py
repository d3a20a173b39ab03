"""Every exact question, answered by listing whatever is counted. Slow, and easy to believe."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from . import figures
from .figures import Figures
from .rules import OTHER, Move, Permutation, Rules, cycles, image, image_of_move, ply

Path = tuple[Move, ...]

_OWNER = {(True, False): "x_only", (False, True): "o_only", (True, True): "both", (False, False): "neither"}


class Oracle:
    """Rules and a start position, with `turn` to move: by default X, or whoever other `turns` name."""

    def __init__(self, rules: Rules, board: str | None = None, turn: str | None = None) -> None:
        self.rules = rules
        self.board = rules.empty_board if board is None else board
        due = rules.player(ply(self.board))
        self.turn = turn or ("X" if rules.turns == "XO" else due)
        self.swapped = self.turn != due  # O began
        if self.swapped and rules.turns != "XO":
            raise ValueError(f"the turns {rules.turns} have {due} next")
        self.empty = [cell for cell, mark in enumerate(self.board) if mark == "."]
        self.own_symmetries = [g for g in rules.symmetries if image(self.board, g) == self.board]
        # Functions of the board alone, so remembering them changes nothing but the time.
        self.outcome = cache(lambda board: rules.outcome(board, self.swapped))
        self.children = cache(self._children)
        self.solution = cache(self._solution)
        self.can_force = cache(self._can_force)
        self.least_image = cache(lambda board: min(orbit(board, rules.symmetries)))

    def turn_at(self, board: str) -> str:
        return self.rules.player(ply(board), self.swapped)

    def at(self, board: str) -> Oracle:
        return Oracle(self.rules, board, self.turn_at(board))

    def plies(self, max_ply: int | None = None) -> range:
        full = ply(self.board) + len(self.empty)
        return range(ply(self.board), (full if max_ply is None else min(max_ply, full)) + 1)

    def _children(self, board: str) -> dict[Move, str]:
        player = self.turn_at(board)
        return {move: self.rules.after(board, move, player) for move in self.rules.moves(board)}

    # Move sequences

    def count_games(self, *, up_to: str | None = None, max_ply: int | None = None) -> Figures:
        return self._count_sequences(self.children, up_to, max_ply)

    def count_perfect_games(self, *, up_to: str | None = None) -> Figures:
        return self._count_sequences(self._best_children, up_to, None)

    def _count_sequences(
        self, children: Callable[[str], dict[Move, str]], up_to: str | None, max_ply: int | None
    ) -> Figures:
        plies = self.plies(max_ply)

        def sequences(path: Path, board: str) -> Iterator[str]:
            """The last board of every sequence that begins with `path`."""
            # An orbit is counted at its least sequence, which can only begin with a least sequence.
            if up_to == "symmetry" and any(_image_of_path(path, g) < path for g in self.own_symmetries):
                return
            yield board
            options = list(children(board).items()) if ply(board) < plies[-1] else []
            if up_to == "equivalent-moves":
                options = list({self.least_image(child): (move, child) for move, child in options}.values())
            for move, child in options:
                yield from sequences((*path, move), child)

        counts = Counter((ply(board), self.outcome(board)) for board in sequences((), self.board))
        return figures.tally_of_games(counts, plies)

    def iter_games(self, *, up_to: str | None = None) -> list[Figures]:
        def games(path: Path, board: str) -> Iterator[tuple[Path, str]]:
            if self.outcome(board):
                yield path, board
            for move, child in self.children(board).items():
                yield from games((*path, move), child)

        listed = []
        for path, board in sorted(games((), self.board)):
            images = {_image_of_path(path, g) for g in self.own_symmetries} if up_to else {path}
            if path == min(images):
                end = {"board": self.rules.text(board), "outcome": self.outcome(board)}
                listed.append({"moves": path, **end, "multiplicity": len(images)})
        return listed

    def random_play_odds(self, *, max_ply: int | None = None) -> Figures:
        plies = self.plies(max_ply)
        chances: dict[tuple[int, str | None], Fraction] = defaultdict(Fraction)

        def play(board: str, chance: Fraction) -> None:
            chances[ply(board), self.outcome(board)] += chance
            if ply(board) < plies[-1]:
                for child in self.children(board).values():
                    play(child, chance / len(self.children(board)))

        play(self.board, Fraction(1))
        return figures.tally_of_games(chances, plies)

    def outcome_table(self) -> dict[str, Figures]:
        classes = {self.least_image(board) for board in self.reachable()}
        return {self.rules.text(board): self.at(board).count_games() for board in classes}

    # Positions

    def reachable(self, up_to: str | None = None, max_ply: int | None = None) -> list[str]:
        found, boards = [], {self.board}
        for _ in self.plies(max_ply):
            found += sorted(boards)
            boards = {child for board in boards for child in self.children(board).values()}
        return [board for board in found if self._stands_for_its_class(board, up_to)]

    def count_positions(self, *, up_to: str | None = None, max_ply: int | None = None) -> Figures:
        counts = Counter((ply(board), self.outcome(board)) for board in self.reachable(up_to, max_ply))
        return figures.tally_of_positions(counts, self.plies(max_ply))

    def iter_positions(self, *, up_to: str | None = None, max_ply: int | None = None) -> list[Figures]:
        return [
            {
                "board": self.rules.text(board),
                "ply": ply(board),
                "turn": self.turn_at(board),
                "outcome": self.outcome(board),
                "multiplicity": len(orbit(board, self.own_symmetries)) if up_to else 1,
            }
            for board in self.reachable(up_to, max_ply)
        ]

    def canonicalize(self, board: str) -> Figures:
        least, permutation = min((image(board, g), g) for g in self.rules.symmetries)
        multiplicity = len(orbit(board, self.rules.symmetries))
        return {"board": self.rules.text(least), "multiplicity": multiplicity, "permutation": permutation}

    def _stands_for_its_class(self, board: str, up_to: str | None) -> bool:
        return up_to is None or all(board <= image(board, g) for g in self.own_symmetries)

    # Perfect play

    def solve(self) -> Figures:
        value, plies = self.solution(self.board)
        best = self._best_children(self.board)
        fastest = tuple(move for move, child in best.items() if self.solution(child)[1] == plies - 1)
        return {"value": value, "best_moves": tuple(best), "plies": plies, "fastest_moves": fastest}

    def game_value(self) -> str:
        return self.solution(self.board)[0]

    def count_values(self, *, up_to: str | None = None) -> Figures:
        counts: figures.Counts = Counter((ply(b), self.solution(b)[0]) for b in self.reachable(up_to))
        return figures.tally_of_positions(counts, self.plies())

    def _solution(self, board: str) -> tuple[str, int]:
        """The value, and the moves left if the winner hurries and the loser delays."""
        if outcome := self.outcome(board):
            return outcome, 0
        mover = self.turn_at(board)
        results = [self.solution(child) for child in self.children(board).values()]
        value = next(v for v in (mover, "Draw", OTHER[mover]) if v in dict(results))
        lengths = [plies + 1 for result, plies in results if result == value]
        return value, min(lengths) if value == mover else max(lengths)

    def _best_children(self, board: str) -> dict[Move, str]:
        value = self.solution(board)[0]
        return {
            move: child for move, child in self.children(board).items() if self.solution(child)[0] == value
        }

    def play_odds(self, *, x: Any = "random", o: Any = "random") -> Figures:
        """A player is a name, or a function from a board to a weight for each move."""

        @cache
        def ends(board: str) -> dict[tuple[int, str | None], Fraction]:
            chances: dict[tuple[int, str | None], Fraction] = defaultdict(Fraction)
            chances[ply(board), self.outcome(board)] = Fraction(1)
            weights = weights_on(board) if self.children(board) else {}
            for move, weight in weights.items():
                for end, chance in ends(self.children(board)[move]).items():
                    chances[end] += chance * weight / sum(weights.values())
            return chances

        def weights_on(board: str) -> dict[Move, Any]:
            mover, children = self.turn_at(board), self.children(board)
            player = x if mover == "X" else o
            if player == "best":
                worth = {
                    move: (chance_of(mover, child), -chance_of(OTHER[mover], child))
                    for move, child in children.items()
                }
                return {move: 1 for move in worth if worth[move] == max(worth.values())}
            if player == "perfect":
                return dict.fromkeys(self._best_children(board), 1)
            if isinstance(player, str) and player.startswith("depth-"):
                return dict.fromkeys(self._moves_seeing(int(player.removeprefix("depth-")), board), 1)
            return dict.fromkeys(children, 1) if player == "random" else player(board)

        def chance_of(winner: str, board: str) -> Fraction:
            return sum((p for (_, outcome), p in ends(board).items() if outcome == winner), Fraction(0))

        return figures.tally_of_games(ends(self.board), self.plies())

    def _moves_seeing(self, plies: int, board: str) -> list[Move]:
        """The choices of a player who looks so many plies ahead, and no further."""
        mover, children = self.turn_at(board), self.children(board)
        wins = [move for move in children if self.can_force(mover, children[move], plies - 1)]
        safe = [move for move in children if not self.can_force(OTHER[mover], children[move], plies - 1)]
        return wins or safe or list(children)

    def _can_force(self, player: str, board: str, plies: int) -> bool:
        """Whether the player can force a win within so many plies."""
        if self.outcome(board) or plies == 0:
            return self.outcome(board) == player
        after = (self.can_force(player, child, plies - 1) for child in self.children(board).values())
        return any(after) if self.turn_at(board) == player else all(after)

    def random_boards(self, at_ply: int) -> dict[str, Fraction]:
        """The chance that random play has each board at this ply. The rest is that of an earlier end."""
        chances = {self.board: Fraction(1)}
        for _ in range(at_ply - ply(self.board)):
            following: dict[str, Fraction] = defaultdict(Fraction)
            for board, chance in chances.items():
                for child in self.children(board).values():
                    following[child] += chance / len(self.children(board))
            chances = following
        return dict(chances)

    # Full boards

    def count_fills(self, *, up_to: str | None = None) -> Figures:
        return self._weigh_fills(up_to, x_weight=1, o_weight=1)

    def fill_odds(self, *, p: Fraction = Fraction(1, 2)) -> Figures:
        return self._weigh_fills(None, x_weight=p, o_weight=1 - p)

    def iter_fills(self, *, up_to: str | None = None) -> list[Figures]:
        return [
            {
                "board": self.rules.text(board),
                "x_marks": board.count("X"),
                "kind": self._owner(board),
                "multiplicity": len(orbit(board, self.own_symmetries)) if up_to else 1,
            }
            for board in sorted(self._filled("XO"), key=lambda board: (board.count("X"), board))
            if self._stands_for_its_class(board, up_to)
        ]

    def count_colorings(self, colors: int) -> int:
        return sum(
            self._stands_for_its_class(board, "symmetry") for board in self._filled("0123456789"[:colors])
        )

    def cycle_index(self) -> dict[tuple[int, ...], Fraction]:
        """From the sorted lengths of a symmetry's cycles of empty cells to the share of such symmetries."""
        types = Counter(
            tuple(sorted(len(cycle) for cycle in cycles(g) if cycle <= set(self.empty)))
            for g in self.own_symmetries
        )
        return {lengths: Fraction(count, len(self.own_symmetries)) for lengths, count in types.items()}

    def _weigh_fills(self, up_to: str | None, x_weight: Any, o_weight: Any) -> Figures:
        xs, os = self.board.count("X"), self.board.count("O")
        weights: dict[tuple[int, str], Any] = defaultdict(int)
        for board in self._filled("XO"):
            if self._stands_for_its_class(board, up_to):
                weight = x_weight ** (board.count("X") - xs) * o_weight ** (board.count("O") - os)
                weights[board.count("X"), self._owner(board)] += weight
        return figures.fills(weights, range(xs, xs + len(self.empty) + 1))

    def _owner(self, board: str) -> str:
        return _OWNER[self.rules.has_line(board, "X"), self.rules.has_line(board, "O")]

    def _filled(self, marks: str) -> Iterator[str]:
        return map("".join, product(*(marks if mark == "." else mark for mark in self.board)))

    # What one symmetry leaves unchanged

    def fixed_games(self, g: Permutation, *, max_ply: int | None = None) -> Figures:
        def children(board: str) -> dict[Move, str]:
            options = self.children(board).items()
            return {move: child for move, child in options if image_of_move(move, g) == move}

        return self._count_sequences(children, None, max_ply)

    def fixed_positions(self, g: Permutation, *, max_ply: int | None = None) -> Figures:
        boards = [board for board in self.reachable(None, max_ply) if image(board, g) == board]
        return figures.tally_of_positions(
            Counter((ply(b), self.outcome(b)) for b in boards), self.plies(max_ply)
        )

    def fixed_fills(self, g: Permutation) -> Figures:
        boards, xs = (
            [board for board in self._filled("XO") if image(board, g) == board],
            self.board.count("X"),
        )
        counts = Counter((board.count("X"), self._owner(board)) for board in boards)
        return figures.fills(counts, range(xs, xs + len(self.empty) + 1))


def _image_of_path(path: Path, g: Permutation) -> Path:
    return tuple(image_of_move(move, g) for move in path)


def orbit(board: str, symmetries: Iterable[Permutation]) -> set[str]:
    return {image(board, g) for g in symmetries}


def legal_positions(rules: Rules, first: str | None = None) -> set[tuple[str, str]]:
    """Each (board, turn) that play can reach from the empty board when `first` begins."""
    game = Oracle(rules, turn=first)
    return {(board, game.turn_at(board)) for board in game.reachable()}
