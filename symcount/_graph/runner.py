"""Decides whether the rules run in Python or compiled, runs them, and checks that both ways agree."""

from __future__ import annotations

import time
import warnings
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Self, TypeVar

from symcount._graph.board import Board
from symcount._graph.expansion import Expansion, expand, first_disagreement
from symcount._graph.model import Model
from symcount._graph.rules import ask_twice, inconstant
from symcount._graph.symmetries import BrokenSymmetryError, Symmetries
from symcount._runtime.resources import Resources, compiling
from symcount._runtime.tasks import WAKE_SECONDS, Array, checking

if TYPE_CHECKING:
    from symcount._graph.compiled.expansion import CompiledExpander
    from symcount._graph.compiled.rules import CompiledRules

Result = TypeVar("Result")

# Compiling takes a second or two. It pays once the boards to come, or the time spent, pass one of these.
BOARDS_WORTH_COMPILING = 200_000
SECONDS_WORTH_COMPILING = 3.0

_PYTHON_BATCH = 256
_BATCH_WORDS = 1 << 19  # of the boards that the rules give for a batch, which should stay in the cache
_ALL_CHECKED = 1024  # the first classes of a search, which are all checked; the later ones are sampled
_CLASSES_PER_CHECK = 64  # of the symmetries, with `trust_symmetries`
_CLASSES_PER_REPEAT = 32  # in Python, the rules are asked a second time about one class of these


class StartAgainError(Exception):
    """The compiled rules gave an answer that Python does not, so none of theirs can be trusted."""


class Runner:
    """Expands the batches of a search, in Python at first and compiled once the graph has proved large.

    A search calls `use` once, `expansions` for each ply, and `choose_how` before each batch. The threads end
    with the runner's `with` block.
    """

    def __init__(self, model: Model, trusting: bool, resources: Resources) -> None:
        self._model = model
        self._trusting = trusting
        self._resources = resources
        self._began = time.thread_time()
        self._pool: ThreadPoolExecutor | None = None
        self._rules: CompiledRules | None = None
        self._stays_in_python = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)

    def use(self, symmetries: Symmetries) -> None:
        """Begins a search."""
        self._symmetries = symmetries
        self._expander: CompiledExpander | None = None
        self._classes_done = 0
        self._moves_per_board = 0.0

    @property
    def remark(self) -> str:
        return ", in Python" if self._stays_in_python else ""

    @property
    def batch_size(self) -> int:
        """The classes in a batch. Each costs a run of the rules for each image that is checked."""
        if not self._expander:  # a group of more than 8 gets fewer, so that a batch stays brief
            return max(_PYTHON_BATCH * 8 // max(len(self._symmetries), 8), 1)
        # When trusting, few images are checked, so a batch can be about four times as large.
        images = len(self._symmetries) // (4 if self._trusting else 1) + 1
        return int(_BATCH_WORDS / (images * (self._moves_per_board + 1) * self._model._layout.words)) + 1

    def choose_how(self, boards_waiting: int) -> bool:
        """Compiles the rules if the graph has proved large, and says whether they run compiled."""
        if self._expander or self._stays_in_python:
            return not self._stays_in_python
        boards_ahead = boards_waiting * len(self._symmetries) * (self._moves_per_board + 1)
        is_large = (
            boards_ahead >= BOARDS_WORTH_COMPILING
            or time.thread_time() - self._began > SECONDS_WORTH_COMPILING
        )
        if is_large or self._rules:
            self._compile()
        return self._expander is not None

    def expansions(self, batches: Iterator[Array]) -> Iterator[Expansion]:
        """In the order of the batches. Threads work on the next few while the caller takes each."""
        running: deque[tuple[Array, Future[Expansion]]] = deque()
        for boards in batches:
            if self._pool and self._expander:
                moves_expected = int(len(boards) * self._moves_per_board * 1.5)
                work = self._pool.submit(self._expander.expand, boards, self._checked(boards), moves_expected)
                running.append((boards, work))
                if len(running) == 2 * self._resources.threads - 1:
                    yield self._noted(self._confirmed(*running.popleft()))
            else:
                yield self._noted(self._in_python(boards))
        while running:
            yield self._noted(self._confirmed(*running.popleft()))

    def _noted(self, expansion: Expansion) -> Expansion:
        """Updates the figures by which later batches are sized and checked."""
        self._classes_done += len(expansion.outcomes)
        self._moves_per_board = max(
            len(expansion.children) / len(expansion.outcomes), self._moves_per_board / 2
        )
        return expansion

    def _checked(self, boards: Array) -> int:
        """For how many of these boards the symmetries are checked."""
        is_sampled = self._trusting and self._classes_done >= _ALL_CHECKED
        return len(boards) // _CLASSES_PER_CHECK + 1 if is_sampled else len(boards)

    def _in_python(self, boards: Array) -> Expansion:
        with checking(self._resources.deadline.check):
            expansion = expand(self._model, self._symmetries, boards, self._checked(boards))
            rows = range(0, len(boards), _CLASSES_PER_REPEAT if self._classes_done >= _ALL_CHECKED else 1)
            code = first_disagreement(self._model, self._symmetries, boards, expansion, rows)
        if code is not None:
            raise inconstant(Board(self._model._layout, code))
        return expansion

    def _confirmed(self, boards: Array, work: Future[Expansion]) -> Expansion:
        """What the compiled rules gave, once Python has agreed about one of the boards."""
        from symcount._graph.compiled.rules import RulesRaisedError

        try:
            expansion = self._awaited(work)
        except (RulesRaisedError, BrokenSymmetryError) as trouble:
            with checking(self._resources.deadline.check):
                expand(self._model, self._symmetries, boards, len(boards))  # raises if Python meets the same
            reason = (
                str(trouble)
                if isinstance(trouble, RulesRaisedError)
                else "compiled, they broke a symmetry that they keep in Python"
            )
        else:
            row = self._classes_done * 7919 % len(boards)  # by a prime, so that the rows vary
            code = first_disagreement(self._model, self._symmetries, boards, expansion, [row])
            if code is None:
                return expansion
            ask_twice(self._model, code)
            reason = (
                f"compiled, they gave another answer than in Python for {Board(self._model._layout, code)!r}"
            )
        self._stay_in_python(reason)
        raise StartAgainError

    def _compile(self) -> None:
        from symcount._graph.compiled.expansion import CompiledExpander
        from symcount._graph.compiled.rules import CompiledRules, NotCompiledError

        self._pool = self._pool or ThreadPoolExecutor(self._resources.threads, "symcount")
        try:
            self._rules = self._rules or self._awaited(self._pool.submit(CompiledRules, self._model))
        except NotCompiledError as error:
            self._stay_in_python(str(error))
        else:
            self._expander = CompiledExpander(self._rules, self._symmetries)

    def _stay_in_python(self, reason: str) -> None:
        self._stays_in_python = True
        note = f"the rules run in Python, which is far slower: {reason}"
        warnings.warn_explicit(note, RuntimeWarning, "symcount", 0)  # the note names its own line

    def _awaited(self, work: Future[Result]) -> Result:
        """The time limit and Ctrl-C come through while it waits."""
        while not wait([work], WAKE_SECONDS).done:
            self._resources.deadline.check()
            if compiling:
                self._resources.report("compiling", 0, None)
        return work.result()
