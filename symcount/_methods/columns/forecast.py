"""What a count by columns will cost, and the choices that follow from its size and its memory."""

from collections import Counter
from functools import cached_property
from math import factorial, perm, pi, prod, sqrt
from typing import Any, NamedTuple

from symcount._contract.description import Cost
from symcount._contract.requests import ODDS, POSITIONS, Request
from symcount._costs.need import DAY, Need
from symcount._errors import NoRoom, TooLargeError
from symcount._methods.columns import words
from symcount._methods.columns.pieces import LARGEST_SHARE, SMALL_PIECE, StemPiece, cut
from symcount._methods.columns.words import Census, Stems, WordBoard
from symcount._rules.start import Start
from symcount._runtime.resources import Resources
from symcount._views.wording import size_text

_MAX_PLIES, _MAX_SIDE, _MAX_CIRCUIT_WIDTH = 64, 32, 10
_WIDEST_PLY = 1 << 24  # states in a piece, unless that would make very many
_SMALLEST_ROOM = 1 << 20
_HALF_STATE_BYTES, _WORD_BYTES, _ROW_BYTES = 64, 28, 3
_RESULT_BYTES = 256  # for each ply of each piece

_BATCH_BYTES = 2 << 20  # for each count that a state has
_WIRE_BYTES, _TERM_BYTES = 32, 40  # a term is one input of a gate

# Measured, on one core.
_BUILD_SECONDS, _TERM_SECONDS, _STATE_SECONDS = 1.5e-7, 1.3e-12, 2e-9
_EDGE_SECONDS, _STEP_SECONDS, _WALK_SECONDS = 8e-6, 1e-9, 1e-6
_PIECE_SECONDS, _DIGIT_SECONDS, _HALF_STATE_SECONDS = 8e-3, 5e-9, 2e-7
_UNCUT_SECONDS, _MOST_UNCUT = 3e-6, 25_000  # for each state of a count that is too small to be worth cutting
_OVERLAP_SECONDS, _OVERLAP_BYTES, _MOST_OVERLAP = 12e-9, 2, 90


def cost_of(request: Request[Any], resources: Resources) -> Cost:
    """The pieces are not cut here, so their number and overlap are fitted."""
    if limit := _limit_passed(request):
        return Cost(float("inf"), 0, f"the columns method {limit}")
    if request.start.ending:
        return Cost(0, 0)
    budget = Budget(request, resources)
    board, effort, states = budget.board, budget.effort, budget.states

    share = min(max(SMALL_PIECE / states, 1 / LARGEST_SHARE), 1)
    in_piece = min(budget.widest_ply * share, budget.widest_in_a_piece, budget.room / budget.state_bytes)
    pieces = 1 + 6 * (budget.widest_ply / in_piece - 1)
    repeats = max(0.2 * pieces**0.37, 1)  # how often each state is worked out
    # Where `max_ply` stops play early, most words are shorter than their stems, and pieces overlap far more.
    overlap = states * (min((len(request.start.empty) / max(board.depth, 1)) ** 3, _MOST_OVERLAP) - 1)
    digits = sum(count * each for count, each in zip(budget.by_ply, budget.weights.digits, strict=True))
    work = (
        pieces * _PIECE_SECONDS
        + min(states, _MOST_UNCUT) * _UNCUT_SECONDS
        + states**0.8 * _HALF_STATE_SECONDS
        + repeats * (states / 2 if budget.positions else digits) * _DIGIT_SECONDS
        + overlap * _OVERLAP_SECONDS
        + effort.seconds
    )
    busy = resources.cores * max(budget.at_once, 1) / resources.threads_in_a_process
    seconds = effort.build_seconds + work / min(busy, pieces)
    piece_bytes = min(int(in_piece * budget.state_bytes + overlap * _OVERLAP_BYTES), budget.room)
    at_once = max(min(budget.at_once, int(pieces)), 1)
    memory = effort.shared_bytes + (piece_bytes + effort.task_bytes) * at_once
    refusal = budget.need.too_slow(seconds, DAY)
    if not refusal and (not budget.at_once or pieces > budget.most_pieces):
        refusal = budget.too_little_memory()
    return Cost(seconds, memory, refusal)


def takes_later_starts(start: Start) -> bool:
    return len(start.rules.columns) <= _MAX_CIRCUIT_WIDTH


def _limit_passed(request: Request[Any]) -> str | None:
    board = WordBoard.of(request)
    if (request.question is POSITIONS or request.start.ply) and board.width > _MAX_CIRCUIT_WIDTH:
        return f"counts positions, or from a later start, on at most {_MAX_CIRCUIT_WIDTH} columns"
    if board.depth > _MAX_PLIES or max(board.rows, board.width) > _MAX_SIDE:
        return f"follows {_MAX_PLIES} plies, on at most {_MAX_SIDE} rows and {_MAX_SIDE} columns"
    return "counts the orders of a board's columns in 63 bits" if words.most_orders(board) >> 63 else None


class Effort(NamedTuple):
    """To count the orders of every state's words, by a circuit or by a walk."""

    build_seconds: float
    seconds: float  # for all the states
    shared_bytes: int
    task_bytes: int


class Budget:
    """How orders are counted, and where the count is cut. Task names follow from it."""

    def __init__(self, request: Request[Any], resources: Resources) -> None:
        self._resources, self.positions = resources, request.question is POSITIONS
        self.board = board = WordBoard.of(request)
        self.weights = words.chances(board) if request.question is ODDS else words.sequences(board)
        self.state_bytes = 4 if self.positions else 16 * self.weights.digits[-1]  # in both plies
        # About sqrt(2.6 / πt) of the states with t marks have the right number of each player's.
        any_turns = Census(board, by_player=False).by_ply(board.stems)
        self.by_ply = [count * min(sqrt(2.6 / pi / (t or 0.5)), 1) for t, count in enumerate(any_turns)]
        self.states, self.widest_ply = sum(self.by_ply), int(max(self.by_ply))
        # Larger pieces overlap less. But a later start should not need much more memory than the empty board.
        least, shift = (2 * _WIDEST_PLY, 10) if request.start.ply else (_WIDEST_PLY, 6)
        self.widest_in_a_piece = max(least, self.widest_ply >> shift)
        self.need = Need("columns method", int(self.states))

    @cached_property
    def walks(self) -> bool:
        """Whether orders are counted by a walk, and not by a circuit."""
        if self.positions or any(self.board.bases):
            return False
        if self.board.width > _MAX_CIRCUIT_WIDTH:
            return True
        walk, circuit = _by_walks(self.board, self.states), _by_circuit(self.board, self.states, False)
        return walk.build_seconds + walk.seconds < circuit.build_seconds + circuit.seconds

    @cached_property
    def effort(self) -> Effort:
        board, states = self.board, self.states
        return _by_walks(board, states) if self.walks else _by_circuit(board, states, self.positions)

    @cached_property
    def room(self) -> int:
        """The bytes for one piece. Local threads are left idle before pieces become very many.

        It is a power of two, so that the pieces seldom change with the memory that is free.
        """
        threads = self._resources.threads_in_a_process
        each, alone = (self._spare // tasks - self.effort.task_bytes for tasks in (threads, 1))
        wanted = 0 if self._resources.engine.cluster else self.widest_ply * self.state_bytes >> 7
        return 1 << max(each, min(wanted, alone), _SMALLEST_ROOM).bit_length() - 1

    @property
    def at_once(self) -> int:
        """How many tasks fit in a process."""
        fitting = self._spare // (self.room + self.effort.task_bytes)
        return max(min(self._resources.threads_in_a_process, fitting), 0)

    @property
    def most_pieces(self) -> int:
        """Their results get an eighth of the memory."""
        return self._resources.memory // 8 // (_RESULT_BYTES * (self.board.depth + 1))

    def pieces(self, saved: list[Stems]) -> list[StemPiece]:
        """The longest first."""
        pieces = []
        for piece in cut(self.board, self.widest_in_a_piece, self._fits, saved):
            pieces.append(piece)
            self._resources.report("cutting into pieces", len(pieces), None)
            if len(pieces) > self.most_pieces or not self._fits(piece):
                raise TooLargeError(self.too_little_memory())
        return sorted(pieces, key=lambda piece: -piece.work)

    def too_little_memory(self) -> str:
        return NoRoom(self.need.refusal(f"which cannot be cut to fit {size_text(self._memory)}"))

    @property
    def _memory(self) -> int:
        return self._resources.task_memory * self._resources.threads_in_a_process

    @property
    def _spare(self) -> int:
        return self._memory * 7 // 8 - self.effort.shared_bytes

    def _fits(self, piece: StemPiece) -> bool:
        columns = max(len(piece.left), len(piece.right))
        half_state = _HALF_STATE_BYTES + columns * (_WORD_BYTES + _ROW_BYTES * self.board.rows)
        return piece.widest_ply * self.state_bytes + piece.half_states * half_state <= self.room


def _by_circuit(board: WordBoard, states: float, positions: bool) -> Effort:
    width, k = board.width, board.k
    alike, windows = Counter(map(len, board.bases)).values(), max(width - k + 1, 1)
    orders = prod(map(factorial, alike)) // board.images
    diagonals = 2 * max(board.rows - k + 1, 0) * board.diagonals * (k <= width)
    in_windows = min(orders * windows, perm(width, min(k, width)) // 2) * diagonals * k
    if positions:
        terms, wires, counts = (width + 1) * orders * (windows + 1) + (k + 1) * in_windows, 4 * orders, 4
    else:
        terms, wires, counts = orders * windows + in_windows, orders // 5, 1
        terms //= 2 if board.meets_in_the_middle else 1
    lanes = states + 1024 * board.depth  # a run takes 256 states, however few are left
    seconds = lanes * (_STATE_SECONDS + terms * _TERM_SECONDS)
    task_bytes = wires * _WIRE_BYTES + counts * _BATCH_BYTES
    return Effort(terms * _BUILD_SECONDS, seconds, terms * _TERM_BYTES, task_bytes)


def _by_walks(board: WordBoard, states: float) -> Effort:
    edges, subsets = words.most_edges(board), words.most_subsets(board)
    steps = edges * words.word_count(board)
    seconds = states * (_WALK_SECONDS + subsets * (edges + board.width) * _STEP_SECONDS)
    task_bytes = subsets * edges * 8 + words.count_digits(board) * _BATCH_BYTES
    return Effort(steps * _EDGE_SECONDS, seconds, steps * 16, task_bytes)
