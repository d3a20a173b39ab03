"""The search method: proves the value of one position, and looks at no more of the game than that takes.

A *score* says who wins and how soon. It is 0 for a draw. For a win it is one more than the number of cells
that stay empty, and for a loss it is the negative of that (see `Start.score`). Every search here is a
null-window search: it asks only whether the player who is next can reach a *target* score. A target of 1
asks "can I win?", and a target of 0 asks "can I avoid losing?". On the empty 3x3 board, a target of 5 asks
"can I win by the fifth move of the game?", since four cells would then stay empty.

Why it is right:
- A player reaches a target if and only if some move leaves the opponent unable to reach 1 - target. That is
  negamax, and a few such answers pin down any score.
- A transposition table keeps the answers. It stores the whole of each position, not just a hash, so it can
  forget a position but never mistake one for another.
- Each rule that prunes the tree has its argument beside its code.

A *searcher* is a compiled kernel with its transposition table. There are four, each in a folder:

    general/   negamax, for any game
    four/      negamax on bitboards, for Connect Four
    attack/    proof-number search. It can prove only that a player wins
    breaker/   a Maker-Breaker search with pairings. It can prove only that a player does not win

The last two are the *specialists*, which join negamax when a search grows long.

Read the files in this order, and then any of the folders:

    counts.py      turns each question into yes-or-no questions about targets
    prover.py      answers one of those, by sharing the time between the searchers
    searcher.py    what a searcher must provide
    rounds.py      runs a searcher on threads, within the limits of time and memory, and saves its table
    control.py     what every kernel returns, and how its threads are stopped and kept apart
    table.py       the transposition table
    kept_table.py  how a server keeps a table from one question to the next
    subproofs.py   the parts of a proof file that a searcher can write by itself
    scope.py       what the planner must know about the search before Numba is loaded
    intrinsics.py  atomic and bitwise instructions that Numba lacks
"""

from typing import Any

from symcount._contract import requests as ask
from symcount._contract.description import PLAIN, Cost, Method, seconds_for
from symcount._contract.requests import Request, Runner
from symcount._methods.search.scope import USUAL_RULES, bitboard_kernel_is_loaded, is_large
from symcount._rules.allowed import STANDARD_RULES
from symcount._rules.start import Start
from symcount._runtime.resources import Resources
from symcount._runtime.startup import Kernels

# Guesses at the time for a position that a table could solve too. Under unusual rules the search can prune
# little, and a table is often the quicker.
_SECONDS_UNDER_USUAL_RULES = 0.02
_SECONDS_UNDER_OTHER_RULES = 20


def is_quick(start: Start) -> bool:
    """Whether the search is likely to beat a table on this one position."""
    return USUAL_RULES.covers(start.rules) and not is_large(start)


def _positions_asked(request: Request[Any]) -> int:
    return request.question.times if isinstance(request.question, ask.SolverQuestion) else 1


def _cost_of(request: Request[Any], resources: Resources) -> Cost:
    start = request.start
    each = _SECONDS_UNDER_USUAL_RULES if USUAL_RULES.covers(start.rules) else _SECONDS_UNDER_OTHER_RULES
    return Cost(seconds_for(_positions_asked(request), each), 0, doubtful=is_large(start), is_guess=True)


def _goes_first(request: Request[Any]) -> bool:
    """Once its kernel is loaded, a position of Connect Four is often solved sooner than the other methods
    could be forecast."""
    if request.question is ask.PROOF or _positions_asked(request) > 1:
        return False
    return bitboard_kernel_is_loaded(request.start.rules)


def _load() -> list[Runner]:
    from symcount._methods.search import counts

    return [
        ask.VALUE.answered_by(counts.value),
        ask.SOLUTION.answered_by(counts.solution),
        ask.ANY_SOLVER_QUESTION.answered_by(counts.several_positions),
        ask.PROOF.answered_by(counts.proof),
    ]


SEARCH = Method(
    name="search",
    answers=dict.fromkeys([ask.VALUE, ask.SOLUTION, ask.ANY_SOLVER_QUESTION, ask.PROOF], PLAIN),
    allows=STANDARD_RULES,
    forecast=_cost_of,
    load=_load,
    goes_first=_goes_first,
    kernels=Kernels(__name__, __file__, compile_seconds=7),
)
