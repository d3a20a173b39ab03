"""The choices that follow from the size of a count and from the memory: how to count the orders, and how
large a piece may be. The forecast and the count itself both make them here."""

from collections import Counter
from functools import cached_property
from math import factorial, perm, pi, prod, sqrt
from typing import Any, NamedTuple

from symcount._contract.requests import ODDS, POSITIONS, Request
from symcount._costs.need import Need
from symcount._errors import NoRoom, TooLargeError
from symcount._methods.columns import census, weights
from symcount._methods.columns.census import Census
from symcount._methods.columns.pieces import StemPiece, cut
from symcount._methods.columns.words import Stems, WordBoard
from symcount._runtime.resources import Resources
from symcount._views.wording import size_text

# The most columns for a circuit, which lists all their orders. With 11, a count of orders would outgrow:
# - one digit of `census.COUNT_BITS`, which is all that a `CircuitCounter` hands on;
# - the 24 bits that a float32 holds exactly, in `halves._repeats` and `orders._drop_repeats`.
# Past 16, the uint16 of a state's parents in `sweeps.sweep_positions` would be too small as well.
MAX_CIRCUIT_WIDTH = 10

_WIDEST_PLY = 1 << 24  # states in a piece, unless that would make very many pieces
_SMALLEST_ROOM = 1 << 20  # bytes

_HALF_STATE_BYTES = 64
_WORD_BYTES = 28  # for each column of a half's state
_ROW_BYTES = 3  # and for each cell
_RESULT_BYTES = 256  # for each ply of each piece
_BATCH_BYTES = 2 << 20  # for each count that a state has
_WIRE_BYTES = 64  # an int64 for each of `circuit.TILES`
_TERM_BYTES = 48  # a term is one input of a gate
_CELL_BYTES = 16  # to build the links from one cell of a window

# Measured, on one core. For a circuit:
_BUILD_SECONDS = 2e-7  # for each term
_TERM_SECONDS = 1e-12  # for each term and each state
_STATE_SECONDS = 2e-9
# For a walk:
_EDGE_SECONDS = 8e-6  # to build one step of the automaton
_STEP_SECONDS = 1e-9
_WALK_SECONDS = 1e-6  # for each state


class Effort(NamedTuple):
    """What it takes to count the orders of every state's words, by a circuit or by a walk."""

    build_seconds: float
    seconds: float  # for all the states
    shared_bytes: int
    task_bytes: int


class Budget:
    """How orders are counted, and where the count is cut. Task names follow from it."""

    def __init__(self, request: Request[Any], resources: Resources) -> None:
        self._resources = resources
        self.positions = request.question is POSITIONS
        self.board = board = WordBoard.of(request)
        self.weights = weights.chances(board) if request.question is ODDS else weights.sequences(board)
        # Two plies are held at a time. In each, a state has a uint16 for positions, or else 64-bit digits.
        self.state_bytes = 4 if self.positions else 16 * self.weights.digits[-1]
        # About sqrt(2.6 / πt) of the states with t marks have the right number of each player's.
        any_turns = Census(board, by_player=False).by_ply(board.stems)
        self.by_ply = [count * min(sqrt(2.6 / pi / (t or 0.5)), 1) for t, count in enumerate(any_turns)]
        self.states = sum(self.by_ply)
        self.widest_ply = int(max(self.by_ply))
        # Larger pieces overlap less. But a later start should not need much more memory than the empty board.
        if request.start.ply:
            self.widest_in_a_piece = max(2 * _WIDEST_PLY, self.widest_ply // 1024)
        else:
            self.widest_in_a_piece = max(_WIDEST_PLY, self.widest_ply // 64)
        self.need = Need("columns method", int(self.states))

    @cached_property
    def walks(self) -> bool:
        """Whether orders are counted by a walk, and not by a circuit."""
        if self.positions or any(self.board.bases):
            return False
        if self.board.width > MAX_CIRCUIT_WIDTH:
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
        on_every_thread = self._spare // self._resources.threads_in_a_process - self.effort.task_bytes
        on_one_thread = self._spare - self.effort.task_bytes
        wanted = 0 if self._resources.engine.cluster else self.widest_ply * self.state_bytes // 128
        room = max(on_every_thread, min(wanted, on_one_thread), _SMALLEST_ROOM)
        return 1 << (room.bit_length() - 1)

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
        """Those with the most work come first."""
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
        return piece.widest_ply * self.state_bytes + half_bytes(self.board, piece) <= self.room


def half_bytes(board: WordBoard, piece: StemPiece) -> int:
    """What it takes to list the piece's two halves."""
    columns = max(len(piece.left), len(piece.right))
    return piece.half_states * (_HALF_STATE_BYTES + columns * (_WORD_BYTES + _ROW_BYTES * board.rows))


def _by_circuit(board: WordBoard, states: float, positions: bool) -> Effort:
    width, k = board.width, board.k
    columns_by_height = Counter(map(len, board.bases))
    orders = prod(map(factorial, columns_by_height.values())) // board.images
    windows = max(width - k + 1, 1)
    diagonals = 2 * max(board.rows - k + 1, 0) if board.diagonals else 0
    distinct_windows = min(orders * windows, perm(width, k) // 2)
    terms_in_orders = orders * (windows - 2 if board.has_squares else windows)
    terms_in_windows = distinct_windows * diagonals * k // 2
    cases, cases_of_a_window, counts = (width + 1, k + 1, 4) if positions else (1, 1, 1)
    terms = cases * terms_in_orders + cases_of_a_window * terms_in_windows
    wires = orders // 4 + 2 * cases_of_a_window * distinct_windows
    lanes = states + 2048 * board.depth  # a run takes 512 states, however few are left
    seconds = lanes * (_STATE_SECONDS + terms * _TERM_SECONDS)
    task_bytes = wires * _WIRE_BYTES + counts * _BATCH_BYTES
    shared_bytes = terms * _TERM_BYTES + cases_of_a_window * distinct_windows * k * board.rows * _CELL_BYTES
    return Effort(terms * _BUILD_SECONDS, seconds, shared_bytes, task_bytes)


def _by_walks(board: WordBoard, states: float) -> Effort:
    edges, subsets = census.most_edges(board), census.most_subsets(board)
    steps = edges * census.word_count(board)
    seconds = states * (_WALK_SECONDS + subsets * (edges + board.width) * _STEP_SECONDS)
    task_bytes = subsets * edges * 8 + census.count_digits(board) * _BATCH_BYTES
    return Effort(steps * _EDGE_SECONDS, seconds, steps * 16, task_bytes)
