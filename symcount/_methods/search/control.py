"""What every kernel returns, and how its threads are stopped and kept apart.

All the threads search the same tree from its root, and share a transposition table. So that they do not all
do the same work, a thread announces the position that it is searching in a *busy slot*, which the position's
hash chooses. Another thread that sees this defers that move until it has tried the others (as in Weill's
ABDADA, 1996). Busy slots change only the order of the work, so a stale or overwritten one does no harm.
"""

from typing import Any, TypeAlias

import numpy as np

from symcount._methods.search.intrinsics import load, unsigned_shift
from symcount._runtime.kernels import subroutine

# A kernel's *verdict*. The opposite of NO or YES is `1 - verdict`.
NO = 0
YES = 1
UNKNOWN = -1  # the search was stopped, or the transposition table does not say
BUSY = 2  # only within a kernel: another thread is searching this position

FULL_EFFORT = 255  # no move is left untried. `general/negamax.py` says what less effort means
BUSY_SLOT_BITS = 12

# Pass this, and not a plain 0, to a recursive kernel. Numba gives a literal a type of its own, and would
# compile the recursion a second time.
ZERO: Any = np.int64(0)

# A NumPy record. Numba passes one by its address, and reads its fields as attributes.
Record: TypeAlias = Any

# Each thread has a record for its state, which begins with these fields. `Rounds` fills them.
CONTROL_FIELDS = [
    ("table", np.int64),  # the address of the transposition table
    ("shift", np.int64),  # a hash, shifted right by this much, is the number of its bucket
    ("busy_slots", np.int64),  # their address, or 0 if there is only one thread
    ("stop", np.int64),  # the address of a word that ends the search when it is set
    ("nodes", np.int64),  # searched so far in this round
    ("budget", np.int64),  # the most nodes for this round
]


@subroutine
def must_stop(state: Record) -> bool:
    """Counts a node, and says whether the round is over."""
    state.nodes += 1
    return state.nodes > state.budget or load(state.stop) != 0


@subroutine
def busy_slot(state: Record, hashed: int) -> int:
    """Its address."""
    return state.busy_slots + 8 * unsigned_shift(hashed, 64 - BUSY_SLOT_BITS)
