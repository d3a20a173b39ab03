"""The page's questions about a user's `Model`. Its state graph is whole, so each answer is a look-up.

A model's move is only the board that it leads to. The page needs a name for it, so it is named after the
cells that it changes.
"""

import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from symcount import Board, GraphMove, InvalidBoardError, SolvedTable, StateGraph, UnsupportedError
from symcount._explorer.allowance import Allowance
from symcount._explorer.names import square_names
from symcount._explorer.pictures import guides_of, spots_of
from symcount._views.board_layout import shape_of
from symcount._views.wording import counted

JsonLine = dict[str, Any]

_LONGEST_LINE = 200  # a drawn game with cycles can go on for very long before a position comes again
_MOVE_NUMBER = re.compile(r"[0-9]+\.")


class _Move(NamedTuple):
    name: str
    cells: list[int]  # those in its name. Clicks on them pick the move
    after: Board
    group: GraphMove


class ModelAnswers:
    """It has the methods of `GameAnswers`. Players are numbered from 1, as people count them."""

    def __init__(self, graph: StateGraph) -> None:
        self._graph = graph
        self._lock = threading.Lock()  # a graph builds its index and its values when they are first needed
        self._start = graph.model.board(graph.model.start)
        self._shape = shape_of(graph.model.start)
        self._cell_names = square_names(len(_marks(self._start)), self._shape)
        self._moves_from = lru_cache(maxsize=4096)(self._named_moves)
        self._has_scores = graph.has_values and (
            graph.model.players == 1 or not set(graph.count_values().by_outcome) <= {-1, 0, 1}
        )
        for move in islice(self._moves_from(self._start).values(), 1):
            self._moves_from(move.after)  # so that the first click does not wait for the index

    def can_use(self, _: SolvedTable) -> bool:
        return False

    def checked(self, given: str | Sequence[Any]) -> list[_Move]:
        moves, fault = self._legal_beginning(given)
        if fault:
            raise InvalidBoardError(fault)
        return moves

    def read(self, given: str | Sequence[Any]) -> JsonLine:
        moves, fault = self._legal_beginning(given)
        steps = [
            {"move": move.name, "name": move.name, "player": _player(board.turn)}
            for board, move in zip(self._boards(moves), moves, strict=False)
        ]
        return {"steps": steps, "fault": fault}

    def position(self, moves: Sequence[_Move], _: Allowance) -> Iterator[JsonLine]:
        model, board = self._graph.model, self._boards(moves)[-1]
        legal, spots = self._moves_from(board), spots_of(len(self._cell_names), self._shape)
        yield {
            "model": {
                "symbols": model.symbols,
                "has_values": self._graph.has_values,
                "has_scores": self._has_scores,
            },
            "rules": self._summary(),
            "players": list(map(_player, range(min(model.players, 100)))),
            "spots": spots,
            "guides": guides_of(self._shape, spots),
            "names": self._cell_names,
            "moves": [move.name for move in moves],
            "board": _marks(board),
            "counters": list(map(str, board.counters)),
            "turn": _player(board.turn),
            "classes": [[move.name for move in members] for members in self._classes(board)],
            "legal": {name: _described(move) for name, move in legal.items()},
            "ending": None if legal else {"value": self._outcome(moves), "cells": [], "reason": ""},
            "group_order": self._graph.group_order,
        }

    def values(self, moves: Sequence[_Move], _: Allowance) -> Iterator[JsonLine]:
        for number, (move, *_others) in enumerate(self._classes(self._boards(moves)[-1])):
            yield {"class": number, "value": str(_value(move)), "plies": move.group.plies}

    def counts(self, moves: Sequence[_Move], _: Allowance) -> Iterator[JsonLine]:
        raise UnsupportedError("a model's games are counted only from its start")

    def best(self, moves: Sequence[_Move], allowance: Allowance) -> Iterator[JsonLine]:
        return islice(self.line(moves, allowance), 1)

    def line(self, moves: Sequence[_Move], _: Allowance) -> Iterator[JsonLine]:
        """It ends with the game, or where a position comes again."""
        board, seen = self._boards(moves)[-1], set[Board]()
        while self._moves_from(board) and board not in seen and len(seen) < _LONGEST_LINE:
            seen.add(board)
            best = self._best_moves(board)
            yield {"best": [move.name for move in best]}
            board = best[0].after

    def ponder(self, moves: Sequence[_Move], _: Allowance) -> Iterator[JsonLine]:
        return iter(())

    def review(self, moves: Sequence[_Move], _: Allowance) -> Iterator[JsonLine]:
        for number, (board, move) in enumerate(zip(self._boards(moves), moves, strict=False)):
            best = self._best_moves(board)[0]
            yield {
                "number": number,
                "move": move.name,
                "player": _player(board.turn),
                "before": str(_value(best)),
                "after": str(_value(move)),
                "better": None if _value(best) == _value(move) else best.name,
            }

    def _summary(self) -> str:
        graph = self._graph
        classes = "1 class" if len(graph) == 1 else f"{len(graph):,} classes"
        symmetries = "no symmetry" if graph.group_order == 1 else f"{graph.group_order:,} symmetries"
        return f"{counted(graph.model.players, 'player')}, {classes} of positions, {symmetries}"

    def _boards(self, moves: Sequence[_Move]) -> list[Board]:
        return [self._start, *(move.after for move in moves)]

    def _outcome(self, moves: Sequence[_Move]) -> str:
        if moves:
            return str(moves[-1].group.outcome)
        return str(next(iter(self._graph.count_positions().by_outcome)))  # the start is the only position

    def _legal_beginning(self, given: str | Sequence[Any]) -> tuple[list[_Move], str | None]:
        words = given.replace(",", " ").split() if isinstance(given, str) else map(str, given)
        board, moves = self._start, list[_Move]()
        for word in words:
            if _MOVE_NUMBER.fullmatch(word):
                continue
            legal = self._moves_from(board)
            if word.lower() not in legal:
                choices = f"the moves include {', '.join(islice(legal, 4))}" if legal else "the game is over"
                return moves, f"move {len(moves) + 1}: {word[:40]!r} cannot be played; {choices}"
            moves.append(legal[word.lower()])
            board = moves[-1].after
        return moves, None

    def _classes(self, board: Board) -> list[list[_Move]]:
        classes: dict[int, list[_Move]] = {}
        for move in self._moves_from(board).values():
            classes.setdefault(id(move.group), []).append(move)
        return list(classes.values())

    def _best_moves(self, board: Board) -> list[_Move]:
        """Those with the mover's best score. Among them, a winner hurries and a loser delays."""

        def merit(move: _Move) -> tuple[int, int]:
            score = _value(move) if board.turn == 0 else -_value(move)
            plies = move.group.plies or 0
            return score, -plies if score > 0 else plies

        moves = self._moves_from(board).values()
        highest = max(map(merit, moves))
        return [move for move in moves if merit(move) == highest]

    def _named_moves(self, board: Board) -> dict[str, _Move]:
        with self._lock:
            groups = {after: group for group in self._graph.moves(board) for after in group.boards}
        names = _distinct_names(board, list(groups), self._cell_names)
        return {
            name: _Move(name, cells, after, group)
            for (name, cells), (after, group) in zip(names, groups.items(), strict=True)
        }


def _player(turn: int) -> str:
    return f"Player {turn + 1}"


def _marks(board: Board) -> str:
    return str(board).replace("/", "")


def _value(move: _Move) -> int:
    if move.group.value is None:
        raise UnsupportedError("perfect play has no value with more than two players")
    return move.group.value


def _described(move: _Move) -> JsonLine:
    """Counters and values are text, since JavaScript rounds a number above 2^53."""
    counters = list(map(str, move.after.counters))
    return {"name": move.name, "cells": move.cells, "board": _marks(move.after), "counters": counters}


def _distinct_names(board: Board, afters: list[Board], cell_names: list[str]) -> list[tuple[str, list[int]]]:
    """The shortest kind of name that tells the moves apart, each with the cells that it holds.

    That is the cell that a move fills, "b2"; or else the cells that it empties and fills, "a1-b2". Moves that
    still share a name are numbered, "b2#1".
    """

    def changed(after: Board, test: Callable[[int, int], bool]) -> list[int]:
        return [cell for cell in range(len(cell_names)) if test(board[cell], after[cell])]

    def text(cells: list[int]) -> str:
        return "&".join(cell_names[cell] for cell in cells)

    def short_name(after: Board) -> tuple[str, list[int]]:
        filled = changed(after, lambda old, new: old == 0 and new != 0)
        return (text(filled), filled) if filled else long_name(after)

    def long_name(after: Board) -> tuple[str, list[int]]:
        emptied = changed(after, lambda old, new: old != 0 and new == 0)
        marked = changed(after, lambda old, new: new not in (0, old))
        if emptied:
            return (f"{text(emptied)}-{text(marked)}" if marked else f"x{text(emptied)}"), emptied + marked
        return text(marked) or "pass", marked

    names = list(map(short_name, afters))
    if len(dict(names)) < len(names):
        names = list(map(long_name, afters))
    sharing, numbers = Counter(name for name, _ in names), Counter[str]()
    for place, (name, cells) in enumerate(names):
        if sharing[name] > 1:
            numbers[name] += 1
            names[place] = f"{name}#{numbers[name]}", cells
    return names
