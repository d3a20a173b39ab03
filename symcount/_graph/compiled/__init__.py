"""Runs the search in machine code. It loads only once a graph has proved large.

The user's functions are compiled as they stand, and must give what they give in Python. Three things see to
that:

- What has no exact counterpart does not compile, and the rules then stay in Python.
- Every index, value and sum is checked. A batch in which a check fails is run again in Python.
- The search keeps running a sample of the boards in Python, and compares.

To read, in this order:

    expansion.py    one step of the search, from the parts below
    rules.py        the loop that runs the rules on a batch of boards
    functions.py    how a user's function is compiled, with rewriting.py, generators.py, arithmetic.py and
                    unrolling.py
    board_type.py   `Board` in machine code; constants.py does the same for lists, sets and dicts
    iteration.py    `for` and `len` over either of those
    kernels.py      images, the check of the symmetries, and the hash table of numbering.py
    words.py        the steps of those kernels
    llvm.py         small steps that these files share when they write LLVM's instructions
"""

# Two threads that enter Numba by different modules deadlock, so this folder uses the usual one first.
import symcount._runtime.kernels  # noqa: F401
